using System;
using System.Runtime.InteropServices;
using Wayfield.Raw;
using static Wayfield.Tests.Expect;

namespace Wayfield.Tests
{
    internal static class GridTests
    {
        public static void StructsHaveTheSizesOfTheirNativeTwins()
        {
            static void Same<T, TRaw>() => Equal((typeof(T), Marshal.SizeOf<T>()), (typeof(T), Marshal.SizeOf<TRaw>()));
            Same<Step, WfStep>();
            Same<Move, WfMove>();
            Same<Hit, WfHit>();
            Same<Goal, WfGoal>();
            Same<Deed, WfDeed>();
            Same<Desire, WfDesire>();
            Same<Waypoint, WfWaypoint>();
            Same<GpuStats, WfGpuStats>();
            Same<CrowdEvent, WfEvent>();
            Same<DebugLine, WfLine>();
            Same<RouteInfo, WfRouteInfo>();
            Same<Explanation, WfExplanation>();
            Same<Destination, WfDestination>();
        }

        public static void BadInputThrowsWithItsCause()
        {
            var grid = new NavGrid(4, 4);
            var error = Throws<WayfieldException>(() => grid.SetTerrain((9, 0), Terrains.Wall));
            That(error.Status == Status.OutOfBounds && error.Message.Contains("(9, 0)", StringComparison.Ordinal));
            Refused(Status.BadArgument, () => grid.SetTerrainFrom(grid.Bounds, new ushort[15]));
            Refused(Status.BadArgument, () => grid.SetPenalty(0, (0, 0), double.NaN));
            Refused(Status.StaleId, () => grid.Remove(StructureId.None));
            Refused(Status.BadFile, () => NavGrid.FromSaved(new byte[40]));
            Refused(Status.TooLarge, () => _ = new NavGrid(99999, 1));
            grid.Dispose();
            grid.Dispose();
            Throws<ObjectDisposedException>(() => grid.ClearPenalties(0));
        }

        public static void StructuresAreBuiltChangedAndFound()
        {
            using var grid = new NavGrid(9, 9);
            var far = grid.Place(new Structure { Tags = 1, UserData = 7, IsTransparent = true }, new Cell[] { (7, 7), (8, 8) });
            var near = grid.Place(new Structure { Area = (1, 1), Tags = 1 });
            Refused(Status.Occupied, () => grid.Place(new Structure { Area = (8, 8) }));
            Equal((grid.StructureAt((8, 8)), grid.StructureAt((7, 8))), (far, StructureId.None));
            var nearest = new StructureId[3];
            Equal(grid.NearestStructures((0, 0), 1, nearest), 2);
            Items<StructureId>(nearest, near, far, StructureId.None);

            grid.SetBreachCost(far, 3);
            grid.SetWorth(far, 4);
            grid.SetTags(far, 2);
            That(grid.TryGet(far, out var found) && found.IsTransparent);
            Equal((found.Area, found.BreachCost, found.Worth, found.Tags, found.UserData), (new Area(7, 7, 2, 2), 3.0, 4.0, 2ul, 7ul));
            grid.Replace(near, new Structure { Area = (2, 2), Tags = 2 });
            Items(grid.StructuresIn(new Area(2, 2, 3, 3), 2, new Buffer<StructureId>(0)), near);
            grid.Remove(far);
            That(!grid.TryGet(far, out _));
        }

        public static void ClonesFilesAndChunksKeepWhatTheGridHeld()
        {
            using var grid = NavGrid.Unbounded();
            var (area, kinds) = (new Area(-5, -5, 2, 1), new ushort[2]);
            grid.SetTerrain((-5, -5), 3);
            using var clone = grid.Clone();
            using var loaded = NavGrid.FromSaved(grid.Save());
            using var chunk = grid.Unload(area);
            grid.ReadTerrain(area, kinds);
            Items<ushort>(kinds, 0, 0);
            grid.Load(chunk);
            foreach (var copy in new[] { grid, clone, loaded })
            {
                copy.ReadTerrain(area, kinds);
                Items<ushort>(kinds, 3, 0);
                Equal(copy.Bounds.CellCount, 0);
            }
        }

        public static void AStreamerKeepsAStraddlingStructureWhole()
        {
            using var grid = NavGrid.Unbounded();
            using var first = new Streamer(new byte[] { 3 });
            var hall = grid.Place(new Structure { Area = new Area(6, 0, 4, 2) });
            grid.SetPenalty(3, (1, 1), 5);
            using var left = first.Unload(grid, new Area(0, 0, 8, 8));
            That(grid.TryGet(hall, out _) && grid.Penalty(3, (1, 1)) == 0);
            using var saved = Streamer.FromSaved(first.Save());
            using var streamer = saved.Clone();
            using var right = streamer.Unload(grid, new Area(8, 0, 8, 8));
            That(!grid.TryGet(hall, out _));

            using var chunk = Chunk.FromSaved(left.Save());
            var ids = new Buffer<StructureId>(0);
            chunk.FormerIds(ids);
            Items<StructureId>(ids.Span, hall);
            streamer.Load(grid, chunk, ids);
            That(grid.TryGet(ids.Span[0], out _) && grid.Penalty(3, (1, 1)) == 5);
            grid.Remove(ids.Span[0]);
            streamer.Load(grid, right, ids);
            Items<StructureId>(ids.Span, StructureId.None);
        }

        public static void PenaltiesAddUpAndComeOff()
        {
            using var grid = new NavGrid(4, 1);
            grid.SetPenaltiesFrom(2, grid.Bounds, new double[] { 0, 1, 2, 3 });
            grid.AddHazard(2, (0.5, 0.5), 2, 8, Falloff.Quadratic);
            Near(grid.Penalty(2, (1, 0)), 3);
            grid.RemoveHazard(2, (0.5, 0.5), 2, 8, Falloff.Quadratic);
            Near(grid.Penalty(2, (1, 0)), 1);
            grid.ClearPenalties(2);
            Near(grid.Penalty(2, (1, 0)), 0);
        }

        public static void AProfileDecidesWhatIsSeenAndReached()
        {
            using var grid = Sketch("..2.3/.#.#4");
            using var profile = new Profile(diagonals: Diagonals.None);
            profile.SetOpaque(2, true);
            profile.SetWall(3);
            profile.SetAvoided(4);
            Refused(Status.BadArgument, () => profile.SetTerrain(2, -1));
            That(profile.CanStand(grid, (2, 0)) && !profile.CanStand(grid, (4, 0)) && !profile.CanStand(grid, (4, 1)));
            That(profile.CanSee(grid, (0.5, 0.5), (2.5, 0.5)) && !profile.CanSee(grid, (0.5, 0.5), (3.5, 0.5)));
            That(profile.Cast(grid, (0.5, 0.5), (3.5, 0.5), out var hit));
            Equal((hit.Cell, hit.Point), (new Cell(2, 0), new Point(2, 0.5)));
            Equal(profile.VisibleCells(grid, (0.5, 0.5), 1, new Buffer<Cell>(1)).Length, 3);

            using var reach = new Reachability(profile);
            reach.Update(grid);
            That(reach.CanReach((0, 1), (3, 0)) && !reach.CanReach((0, 1), (4, 0)));
            var (spawns, goals) = (new Cell[] { (0, 1) }, new Cell[] { (3, 0) });
            That(reach.WouldCut(grid, (1, 0), spawns, goals) && !reach.WouldCut(grid, (2, 1), spawns, goals));
        }
    }
}
