#if NS_BACKPACK
#nullable disable

namespace NsBackpackSharp;

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Godot;

/// <summary>
/// Godot hides a method from the engine, and says nothing, if its signature has a wrapper in it.
/// A guard would then allow everything, so the editor reports it.
/// </summary>
internal static partial class NsHookCheck
{
#if TOOLS
#pragma warning disable CA2255 // A game is no library.
    [ModuleInitializer]
#pragma warning restore CA2255
    internal static void Report()
    {
        foreach (MethodInfo hook in FindHidden(typeof(NsHookCheck).Assembly.GetTypes()))
        {
            GD.PushError(
                $"{hook.DeclaringType}.{hook.Name}() is never called, because Godot cannot pass a wrapper. " +
                "Declare its parameters as Node, Resource or RefCounted, and wrap them with From().");
        }
    }

    internal static IEnumerable<MethodInfo> FindHidden(IEnumerable<Type> types)
    {
        const BindingFlags Own =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        return types
            .Where(type => type.IsSubclassOf(typeof(GodotObject)))
            .SelectMany(type => type.GetMethods(Own).GroupBy(method => method.Name))
            .Where(overloads => Hooks.Contains(overloads.Key) && overloads.All(TakesWrapper))
            .Select(overloads => overloads.First());
    }

    private static bool TakesWrapper(MethodInfo method) =>
        method.GetParameters().Any(it => it.ParameterType.Namespace == typeof(NsHookCheck).Namespace);
#endif
}
#endif
