#if NS_BACKPACK
#nullable disable

// What GDScript gets from its language, added to the generated classes.
namespace NsBackpackSharp;

using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Godot;

public static partial class NsRefusal
{
    /// <summary>No refusal: <see cref="Error.Ok"/> as a code.</summary>
    public const long Ok = 0;
}

public partial class ItemDefinition
{
    /// <summary>The first fragment whose C# script is a <typeparamref name="T"/>, or null.</summary>
    public T FindFragment<T>() where T : Resource =>
        Fragments.Select(fragment => fragment?.Native).OfType<T>().FirstOrDefault();
}

public partial class NsSaveTask
{
    /// <summary>Lets you await the task, which gives <see cref="Ok"/>.</summary>
    public TaskAwaiter<bool> GetAwaiter() => Wait().GetAwaiter();

    private async Task<bool> Wait()
    {
        if (!IsFinished)
            await Native.ToSignal(Native, SignalName.Finished);
        return Ok;
    }
}
#endif
