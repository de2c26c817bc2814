#if NS_BACKPACK
#nullable disable

namespace NsBackpackSharp;

using System;
using Godot;

/// <summary>A class of the addon: one of its library, or with <c>file</c>, one of its scripts.</summary>
internal sealed class NsClass(StringName name, string file = null)
{
    private GDScript _script;

    /// <summary>Null for a class of the library.</summary>
    public GDScript Script =>
        file is null ? null : _script ??= GD.Load<GDScript>("res://addons/ns_backpack/" + file);

    public GodotObject New() => (file is null ? ClassDB.Instantiate(name) : Script.New()).AsGodotObject();

    public GodotObject New(Script script)
    {
        // A C# script replaces the managed object, so the one to return is fetched afterwards.
        using Variant made = ClassDB.Instantiate(name);
        made.AsGodotObject().SetScript(script);
        return made.AsGodotObject();
    }

    public Variant Call(StringName method, params Variant[] arguments) =>
        file is null ? ClassDB.ClassCallStatic(name, method, arguments) : Script.Call(method, arguments);

    public bool Has(GodotObject native)
    {
        if (!GodotObject.IsInstanceValid(native))
            return false;
        if (file is null)
            return native.IsClass(name);
        var own = native.GetScript().As<Script>();
        while (own is not null && own != Script)
            own = own.GetBaseScript();
        return own is not null;
    }

    public GodotObject Require(GodotObject native) =>
        Has(native) ? native : throw new InvalidCastException($"{native} is no {name}.");
}
#endif
