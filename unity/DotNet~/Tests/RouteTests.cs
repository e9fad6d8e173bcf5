using System.Linq;
using static Wayfield.Tests.Expect;

namespace Wayfield.Tests
{
    internal static class RouteTests
    {
        public static void ARouteIsFoundFollowedAndBroken()
        {
            using var grid = Sketch("...../.###./.....");
            using var profile = new Profile();
            using var router = new Router(profile);
            using var route = new Route();
            var trip = new Trip { Start = (0, 0), Goal = (4, 0), Blocked = new Cell[] { (2, 0) }, Smooth = true };
            RouteInfo info;
            do info = router.Route(grid, trip, route, Budget.Work(0)); while (info.Outcome == Outcome.Pending);
            Equal((info.Outcome, info.Cost, route.Cells(new Buffer<Cell>()).Length), (Outcome.Found, 8.0, 9));
            Items<Cell>(route.Waypoints(new Buffer<Waypoint>()).ToArray().Select(turn => turn.Cell).ToArray(), (0, 0), (0, 2), (4, 2), (4, 0));
            grid.SetTerrain((2, 2), Terrains.Wall);
            That(!route.Survives(grid) && route.Survives(grid, fromWaypoint: 2));

            Equal(router.Route(grid, trip, route).Outcome, Outcome.Unreachable);
            trip.Closest = true;
            Equal(router.Route(grid, trip, route).Outcome, Outcome.Partial);
            trip = new Trip { Start = (1, 1), Goals = new[] { new Goal((0, 0)), new Goal((4, 0), worth: 9) }, Range = 1 };
            Equal(router.Route(grid, trip, route).Outcome, Outcome.StartInsideObstacle);
            trip.FreeStart = true;
            info = router.Route(grid, trip, route);
            Equal((info.Goal, info.Cost), (1, 2.0));
        }

        public static void ATableQueuesFillsAndIsSaved()
        {
            using var grid = Sketch(".#./.#./...");
            using var profile = new Profile();
            var options = new TableOptions { FarCost = 3, Mode = TableMode.Exact };
            using var table = new Table(grid, profile, options);
            Equal((table.Step((0, 0), (2, 0)).Kind, table.Distance((0, 0), (2, 0))), (StepKind.Pending, Distance.Pending));
            table.Update(grid, Budget.Work(1));
            Equal(table.StepNow((0, 0), (2, 0)).Cell, (0, 1));
            var pixels = new Rgba[9];
            Paint.Rows(table, grid.Bounds, pixels);
            That(pixels[2].G != pixels[0].G && table.Fullness < 1);
            table.Bake(grid);

            using var loaded = Table.FromSaved(table.Save(grid), grid, profile, options);
            Equal((loaded.Fullness, loaded.Distance((0, 0), (2, 0)), loaded.Distance((0, 0), (0, 2))), (1.0, Distance.Far, Distance.Near));
            var steps = new Step[2];
            loaded.Steps(new[] { new CellPair((2, 2), (0, 0)), new CellPair((0, 0), (0, 0)) }, steps);
            Equal((steps[0].Cell, steps[1].Kind), (new Cell(1, 2), StepKind.Arrived));
            Refused(Status.BadFile, () => Table.FromSaved(table.Save(grid), grid, profile));
        }

        public static void AnAnyAngleRouteGoesRoundAPolygonAndNotIntoItsHole()
        {
            using var obstacles = new Obstacles(bounds: ((-9, -9), (9, 9)));
            obstacles.Add(new Point[] { (2, 0), (4, 0), (4, 4), (2, 4), (2.5, 1), (3.5, 1), (3, 3) }, new[] { 4 });
            Refused(Status.BadArgument, () => obstacles.Add(new Point[] { (0, 0), (1, 0), (0, 1) }, new[] { 9 }));
            using var graph = new VisibilityGraph(obstacles);
            graph.Bake();
            using var loaded = VisibilityGraph.FromSaved(graph.Save(), obstacles);
            var points = new Buffer<Point>(1);
            Near(loaded.Route((2, 1), (6, 1), points).Cost, 5.2361);
            Items<Point>(points.Span, (2, 1), (2, 0), (4, 0), (6, 1));
            Equal((loaded.Route((0, 0), (3, 2), points).Outcome, points.Span.Length), (Outcome.Unreachable, 0));
            Equal(loaded.Route((0, 0), (30, 0), points).Outcome, Outcome.GoalOutOfBounds);
            Equal(loaded.Route((2.1, 0.5), (3, 2), points, closest: true, freeStart: true).Outcome, Outcome.Partial);
            using var drawing = new Drawing();
            drawing.AddGraph(loaded);
            That(drawing.Lines()[0].Meaning == Meaning.Edge);
        }

        public static void TemporaryObstaclesComeMoveAndGo()
        {
            using var obstacles = new Obstacles();
            using var graph = new VisibilityGraph(obstacles);
            var (points, straight) = (new Buffer<Point>(), new Point[] { (0, 0), (7, 0) });
            var hut = graph.AddObstacle(new Point[] { (3, -4), (4, -4), (4, 9), (3, 9) });
            using var clone = graph.Clone();
            That(!graph.IsStillFree(straight));
            graph.MoveObstacle(hut, new Point[] { (3, 1), (4, 1), (4, 9), (3, 9) });
            That(graph.IsStillFree(straight));
            graph.RemoveObstacle(hut);
            Near(graph.Route((0, 5), (7, 5), points).Cost, 7);
            Near(clone.Route((0, 0), (7, 0), points).Cost, 11);
            Refused(Status.StaleId, () => graph.RemoveObstacle(hut));
        }

        public static void ObstaclesAreTracedFromAGrid()
        {
            using var grid = Sketch("..../..#./.#../....");
            using var profile = new Profile();
            using var obstacles = Obstacles.FromGrid(grid, profile, grid.Bounds);
            using var graph = new VisibilityGraph(obstacles);
            Near(graph.Route((0.5, 0.5), (3.5, 3.5), new Buffer<Point>()).Cost, 5.0990);
        }
    }
}
