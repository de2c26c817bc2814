#if NS_BACKPACK
#nullable disable

namespace NsBackpackSharp;

using System;
using Godot;

/// <summary>Connects a signal to an event's handler, whose arguments are wrappers.</summary>
internal sealed class NsConnection
{
    // Holding the source itself would keep a RefCounted alive for ever.
    private readonly ulong _sourceId;
    private readonly StringName _signal;
    private readonly Delegate _handler;
    private readonly Action<Variant[]> _invoke;
    private readonly Callable _callable;

    private NsConnection(GodotObject source, StringName signal, Delegate handler, int count, Action<Variant[]> invoke)
    {
        (_sourceId, _signal, _handler, _invoke) = (source.GetInstanceId(), signal, handler, invoke);
        _callable = count switch
        {
            0 => Callable.From(() => Receive()),
            1 => Callable.From((Variant a) => Receive(a)),
            2 => Callable.From((Variant a, Variant b) => Receive(a, b)),
            3 => Callable.From((Variant a, Variant b, Variant c) => Receive(a, b, c)),
            4 => Callable.From((Variant a, Variant b, Variant c, Variant d) => Receive(a, b, c, d)),
            5 => Callable.From((Variant a, Variant b, Variant c, Variant d, Variant e) => Receive(a, b, c, d, e)),
            _ => throw new ArgumentOutOfRangeException(nameof(count)),
        };
    }

    /// <summary><c>invoke</c> calls the handler with the signal's <c>count</c> arguments.</summary>
    public static void Add(GodotObject source, StringName signal, Delegate handler, int count, Action<Variant[]> invoke)
    {
        if (handler is not null)
            source.Connect(signal, new NsConnection(source, signal, handler, count, invoke)._callable);
    }

    /// <summary>The engine's list is the only one, so any wrapper of the source finds the handler.</summary>
    public static void Remove(GodotObject source, StringName signal, Delegate handler)
    {
        if (!GodotObject.IsInstanceValid(source))
            return;
        foreach (var entry in source.GetSignalConnectionList(signal))
        {
            // A lambda that captures only `this` has that as its target.
            if (entry["callable"].AsCallable().Delegate?.Target is NsConnection known && known._handler == handler)
            {
                known.Disconnect();
                return;
            }
        }
    }

    /// <summary>As with the engine's own events, a freed node hears no more.</summary>
    private void Receive(params Variant[] arguments)
    {
        if (_handler.Target is GodotObject receiver && !GodotObject.IsInstanceValid(receiver))
            Disconnect();
        else
            _invoke(arguments);
    }

    private void Disconnect()
    {
        var source = GodotObject.InstanceFromId(_sourceId);
        if (source is not null && source.IsConnected(_signal, _callable))
            source.Disconnect(_signal, _callable);
    }
}
#endif
