#if NS_BACKPACK
#nullable disable

namespace NsBackpackSharp;

using System;
using Godot;

/// <summary>
/// The base of the wrappers. Two wrappers are equal if they stand for the same object.
/// </summary>
/// <typeparam name="T">The engine's class that the addon's class extends.</typeparam>
public abstract class NsObject<T> : IEquatable<NsObject<T>> where T : GodotObject
{
    private protected NsObject(GodotObject native) => Native = (T)native;

    /// <summary>The object itself, which has the engine's own members.</summary>
    public T Native { get; }

    public static implicit operator T(NsObject<T> wrapper) => wrapper?.Native;

    public static implicit operator Variant(NsObject<T> wrapper) => Variant.CreateFrom(wrapper?.Native);

    public static bool operator ==(NsObject<T> left, NsObject<T> right) =>
        ReferenceEquals(left?.Native, right?.Native);

    public static bool operator !=(NsObject<T> left, NsObject<T> right) => !(left == right);

    public bool Equals(NsObject<T> other) => this == other;

    public override bool Equals(object obj) => Equals(obj as NsObject<T>);

    public override int GetHashCode() => Native.GetHashCode();

    public override string ToString() => Native.ToString();
}
#endif
