#nullable enable
using System;
using Wayfield.Raw;
using static Wayfield.Library;

namespace Wayfield
{
    /// <summary>A part of a map that was unloaded.</summary>
    public sealed unsafe class Chunk : NativeObject
    {
        internal Chunk(ulong handle) : base(handle) { }

        public static Chunk FromSaved(ReadOnlySpan<byte> file)
        {
            ulong chunk;
            fixed (byte* bytes = &First(file)) Check(Native.wf_chunk_from_saved(bytes, (nuint)file.Length, &chunk));
            return new Chunk(chunk);
        }

        public byte[] Save() => Files.Read((bytes, capacity, count) => Native.wf_chunk_save(Handle, bytes, capacity, count));

        /// <summary>Lists the ids that its structures had when it was unloaded.</summary>
        public void FormerIds(Buffer<StructureId> ids)
        {
            for (nuint count; ;)
            {
                fixed (StructureId* items = ids.Items)
                {
                    if (!ids.WasShort(Native.wf_chunk_former_ids(Handle, (ulong*)items, ids.Capacity, &count), &count)) return;
                }
            }
        }
    }

    /// <summary>
    /// Loads and unloads the chunks of one grid. A structure stands whole while any chunk that it touches is loaded.
    /// Save and clone it together with its grid.
    /// </summary>
    public sealed unsafe class Streamer : NativeObject
    {
        /// <param name="layers">Their penalties leave and return with each chunk.</param>
        public Streamer(ReadOnlySpan<byte> layers = default) : base(Make(layers)) { }

        private Streamer(ulong handle) : base(handle) { }

        public static Streamer FromSaved(ReadOnlySpan<byte> file)
        {
            ulong streamer;
            fixed (byte* bytes = &First(file)) Check(Native.wf_streamer_from_saved(bytes, (nuint)file.Length, &streamer));
            return new Streamer(streamer);
        }

        public byte[] Save() => Files.Read((bytes, capacity, count) => Native.wf_streamer_save(Handle, bytes, capacity, count));

        public Streamer Clone() => new Streamer(CloneHandle());

        /// <summary>Takes an area out of the grid, with a copy of every structure that touches it.</summary>
        public Chunk Unload(NavGrid grid, Area area)
        {
            ulong chunk;
            Check(Native.wf_streamer_unload(Handle, grid.Handle, area.Raw, &chunk));
            return new Chunk(chunk);
        }

        /// <summary>
        /// Puts a chunk back, and lists its structures' ids in the order of <see cref="Chunk.FormerIds"/>.
        /// One that was removed while the chunk was out has none.
        /// </summary>
        public void Load(NavGrid grid, Chunk chunk, Buffer<StructureId> ids)
        {
            for (nuint count; ;)
            {
                fixed (StructureId* items = ids.Items)
                {
                    var status = Native.wf_streamer_load(Handle, grid.Handle, chunk.Handle, (ulong*)items, ids.Capacity, &count);
                    if (!ids.WasShort(status, &count)) return;
                }
            }
        }

        private static ulong Make(ReadOnlySpan<byte> layers)
        {
            ulong streamer;
            fixed (byte* first = &First(layers)) Check(Native.wf_streamer_new(first, (nuint)layers.Length, &streamer));
            return streamer;
        }
    }
}
