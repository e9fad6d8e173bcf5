#nullable enable
using System;
using Wayfield.Raw;
using static Wayfield.Library;

namespace Wayfield
{
    /// <summary>What an agent does until it is told otherwise. Lengths are in the game's units.</summary>
    public readonly ref struct Order
    {
        private readonly uint kind;
        private readonly Point point;
        private readonly ulong target;
        private readonly double range;
        private readonly ReadOnlySpan<Point> waypoints;
        private readonly bool needsClearLine;

        private Order(uint kind, Point point = default, ulong target = 0, double range = 0, ReadOnlySpan<Point> waypoints = default, bool needsClearLine = false)
        {
            (this.kind, this.point, this.target, this.range, this.needsClearLine) = (kind, point, target, range, needsClearLine);
            this.waypoints = waypoints;
        }

        /// <summary>Stand about, and make room for others.</summary>
        public static Order Idle => new Order(Native.WF_ORDER_IDLE);

        /// <summary>Stand still, and do not be shoved. This also makes a tree or a pillar.</summary>
        public static Order Hold => new Order(Native.WF_ORDER_HOLD);

        /// <summary>Move as under a joystick.</summary>
        public static Order Velocity(Point velocity) => new Order(Native.WF_ORDER_VELOCITY, velocity);

        public static Order Follow(FieldId field) => new Order(Native.WF_ORDER_FOLLOW, target: (ulong)field);

        /// <summary>Go to a point, or as near as there is a way, as on a right click.</summary>
        public static Order GoTo(Point point) => new Order(Native.WF_ORDER_GO_TO, point);

        /// <summary>Keep within a range, from rim to rim. All who chase one agent share a field.</summary>
        public static Order Chase(AgentId target, double range) => new Order(Native.WF_ORDER_CHASE, target: (ulong)target, range: range);

        /// <summary>The same with no field; see <see cref="Crowd.Consult"/>.</summary>
        public static Order ChaseByTable(AgentId target, double range) =>
            new Order(Native.WF_ORDER_CHASE_BY_TABLE, target: (ulong)target, range: range);

        public static Order Route(ReadOnlySpan<Point> waypoints) => new Order(Native.WF_ORDER_ROUTE, waypoints: waypoints);

        /// <summary>For melee and direct fire: a chaser is in range only with a clear line to its target.</summary>
        public Order WithClearLine() => new Order(kind, point, target, range, waypoints, needsClearLine: true);

        internal unsafe void Give(ulong crowd, AgentId* agents, int count)
        {
            fixed (Point* first = &First(waypoints))
            {
                var raw = new WfOrder
                {
                    struct_size = (uint)sizeof(WfOrder),
                    kind = kind,
                    point = point.Raw,
                    target = target,
                    range = range,
                    waypoints = (WfPoint*)first,
                    waypoint_count = (nuint)waypoints.Length,
                    needs_clear_line = Flag(needsClearLine),
                };
                Check(Native.wf_crowd_order(crowd, (ulong*)agents, (nuint)count, &raw));
            }
        }
    }

    /// <summary>Which agents to find, by their centres. Each kind may be narrowed by tags, and leave one agent out.</summary>
    public readonly unsafe struct Search
    {
        internal readonly WfSearch Raw;

        private Search(uint kind, Point point, Point corner, double range, ulong tags, AgentId except)
        {
            Raw = new WfSearch
            {
                struct_size = (uint)sizeof(WfSearch),
                kind = kind,
                point = point.Raw,
                corner = corner.Raw,
                range = range,
                tags = tags,
                except = (ulong)except,
            };
        }

        /// <summary>The nearest first, and as many as the buffer holds.</summary>
        public static Search Nearest(Point center, double range, ulong tags = 0, AgentId except = AgentId.None) =>
            new Search(Native.WF_SEARCH_NEAREST, center, default, range, tags, except);

        public static Search Within(Point center, double radius, ulong tags = 0, AgentId except = AgentId.None) =>
            new Search(Native.WF_SEARCH_WITHIN, center, default, radius, tags, except);

        public static Search Rectangle(Point corner, Point opposite, ulong tags = 0, AgentId except = AgentId.None) =>
            new Search(Native.WF_SEARCH_RECTANGLE, corner, opposite, 0, tags, except);
    }

    public sealed unsafe partial class Crowd
    {
        public void Order(AgentId agent, Order order) => order.Give(Handle, &agent, 1);

        public void Order(ReadOnlySpan<AgentId> agents, Order order)
        {
            fixed (AgentId* first = &First(agents)) order.Give(Handle, first, agents.Length);
        }

        /// <summary>Searches the crowd's own index, so that a tower needs no second one.</summary>
        public Span<AgentId> Find(in Search search, Buffer<AgentId> found)
        {
            var raw = search.Raw;
            for (nuint count; ;)
            {
                fixed (AgentId* items = found.Items)
                {
                    var status = Native.wf_crowd_find(Handle, &raw, (ulong*)items, found.Capacity, &count);
                    if (!found.WasShort(status, &count)) return found.Span;
                }
            }
        }
    }
}
