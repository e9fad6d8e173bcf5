#nullable enable
using System;
using Wayfield.Raw;
using static Wayfield.Library;

namespace Wayfield
{
    /// <summary>Polygons, which count as their union.</summary>
    public sealed unsafe class Obstacles : NativeObject
    {
        /// <param name="radius">The agent's, which grows the obstacles and shrinks the bounds.</param>
        /// <param name="bounds">Two opposite corners that routes must stay between.</param>
        public Obstacles(double radius = 0, (Point Low, Point High)? bounds = null) : base(Make(Options(radius, bounds))) { }

        private Obstacles(ulong handle) : base(handle) { }

        /// <summary>Traces the cells that stop a profile, with the area as the bounds. A tolerance straightens staircases.</summary>
        public static Obstacles FromGrid(NavGrid grid, Profile profile, Area area, double radius = 0, double tolerance = 0)
        {
            var options = Options(radius, null);
            ulong obstacles;
            Check(Native.wf_obstacles_from_grid(grid.Handle, profile.Handle, area.Raw, tolerance, &options, &obstacles));
            return new Obstacles(obstacles);
        }

        /// <summary>Adds a polygon of either winding: its outline and then its holes, with the index at which each hole starts.</summary>
        public void Add(ReadOnlySpan<Point> points, ReadOnlySpan<int> holeStarts = default)
        {
            fixed (Point* first = &First(points))
            fixed (int* starts = &First(holeStarts))
            {
                Check(Native.wf_obstacles_add(Handle, (WfPoint*)first, (nuint)points.Length, (uint*)starts, (nuint)holeStarts.Length));
            }
        }

        private static WfObstacleOptions Options(double radius, (Point Low, Point High)? bounds) => new WfObstacleOptions
        {
            struct_size = (uint)sizeof(WfObstacleOptions),
            has_bounds = Flag(bounds.HasValue),
            low = bounds.GetValueOrDefault().Low.Raw,
            high = bounds.GetValueOrDefault().High.Raw,
            radius = radius,
        };

        private static ulong Make(WfObstacleOptions options)
        {
            ulong obstacles;
            Check(Native.wf_obstacles_new(&options, &obstacles));
            return obstacles;
        }
    }

    /// <summary>Finds the shortest line between two points among obstacles. Any number of threads may ask at once.</summary>
    public sealed unsafe class VisibilityGraph : NativeObject
    {
        public VisibilityGraph(Obstacles obstacles) : base(Make(obstacles)) { }

        private VisibilityGraph(ulong handle) : base(handle) { }

        /// <summary>Reads what <see cref="Save"/> or <c>wayfield bake</c> wrote for the same obstacles.</summary>
        public static VisibilityGraph FromSaved(ReadOnlySpan<byte> file, Obstacles obstacles)
        {
            ulong graph;
            fixed (byte* bytes = &First(file)) Check(Native.wf_visibility_graph_from_saved(bytes, (nuint)file.Length, obstacles.Handle, &graph));
            return new VisibilityGraph(graph);
        }

        public byte[] Save() => Files.Read((bytes, capacity, count) => Native.wf_visibility_graph_save(Handle, bytes, capacity, count));

        /// <summary>Works on all cores. The graph then gives the same lengths much sooner.</summary>
        public void Bake() => Check(Native.wf_visibility_graph_bake(Handle));

        /// <summary>Takes almost no time. Later edits do not reach it, so other threads can go on reading it.</summary>
        public VisibilityGraph Clone() => new VisibilityGraph(CloneHandle());

        /// <summary>Adds a temporary obstacle, grown by the graph's radius. A bake stays valid.</summary>
        public ObstacleId AddObstacle(ReadOnlySpan<Point> outline)
        {
            ulong id;
            fixed (Point* first = &First(outline)) Check(Native.wf_visibility_graph_add_obstacle(Handle, (WfPoint*)first, (nuint)outline.Length, &id));
            return (ObstacleId)id;
        }

        public void MoveObstacle(ObstacleId id, ReadOnlySpan<Point> outline)
        {
            fixed (Point* first = &First(outline)) Check(Native.wf_visibility_graph_move_obstacle(Handle, (ulong)id, (WfPoint*)first, (nuint)outline.Length));
        }

        public void RemoveObstacle(ObstacleId id) => Check(Native.wf_visibility_graph_remove_obstacle(Handle, (ulong)id));

        /// <summary>Whether the temporary obstacles let an agent walk the waypoints of a route, or what is left of them.</summary>
        public bool IsStillFree(ReadOnlySpan<Point> points)
        {
            uint isFree;
            fixed (Point* first = &First(points)) Check(Native.wf_visibility_graph_is_still_free(Handle, (WfPoint*)first, (nuint)points.Length, &isFree));
            return isFree != 0;
        }

        /// <summary>Leaves the waypoints in <paramref name="points"/>; none if there is no route.</summary>
        public RouteInfo Route(Point start, Point goal, Buffer<Point> points, bool closest = false, bool freeStart = false)
        {
            var trip = new WfVisibilityGraphTrip
            {
                struct_size = (uint)sizeof(WfVisibilityGraphTrip),
                closest = Flag(closest),
                free_start = Flag(freeStart),
                start = start.Raw,
                goal = goal.Raw,
            };
            RouteInfo info;
            for (nuint count; ;)
            {
                fixed (Point* items = points.Items)
                {
                    var status = Native.wf_visibility_graph_route(Handle, &trip, (WfRouteInfo*)&info, (WfPoint*)items, points.Capacity, &count);
                    if (!points.WasShort(status, &count)) return info;
                }
            }
        }

        private static ulong Make(Obstacles obstacles)
        {
            ulong graph;
            Check(Native.wf_visibility_graph_new(obstacles.Handle, &graph));
            return graph;
        }
    }
}
