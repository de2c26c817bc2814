#if NS_BACKPACK
#nullable disable

namespace NsBackpackSharp;

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Godot;

/// <summary>Converts what Godot's own API cannot.</summary>
internal static class NsValues
{
    public static IReadOnlyList<T> ReadArray<T>(Variant array, Func<Variant, T> read) =>
        array.AsGodotArray().Select(read).ToArray();

    public static IReadOnlyDictionary<TKey, TValue> ReadDictionary<TKey, TValue>(
        Variant dictionary, Func<Variant, TKey> readKey, Func<Variant, TValue> readValue) =>
        dictionary.AsGodotDictionary().ToDictionary(it => readKey(it.Key), it => readValue(it.Value));

    /// <summary>
    /// C# cannot give a collection one of the addon's classes as its type, so an empty one is parsed
    /// from <c>type</c>, such as <c>Array[NsItem]</c>.
    /// </summary>
    public static Variant WriteArray<T>(string type, IEnumerable<T> values, Func<T, Variant> write)
    {
        var array = GD.StrToVar(type + "([])").AsGodotArray();
        foreach (T value in values ?? [])
            array.Add(write(value));
        return array;
    }

    /// <summary>As <see cref="WriteArray"/>.</summary>
    public static Variant WriteDictionary<TKey, TValue>(
        string type,
        IEnumerable<KeyValuePair<TKey, TValue>> entries,
        Func<TKey, Variant> writeKey,
        Func<TValue, Variant> writeValue)
    {
        var dictionary = GD.StrToVar(type + "({})").AsGodotDictionary();
        foreach (var (key, value) in entries ?? [])
            dictionary[writeKey(key)] = writeValue(value);
        return dictionary;
    }

    /// <summary>The result of a GDScript function that may await.</summary>
    public static async Task<Variant> Await(Variant answer)
    {
        if (answer.Obj is GodotObject state && state.IsClass("GDScriptFunctionState"))
            return (await state.ToSignal(state, "completed"))[0];
        return answer;
    }
}
#endif
