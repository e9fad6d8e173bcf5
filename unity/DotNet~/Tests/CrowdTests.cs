using System;
using System.Linq;
using static Wayfield.Tests.Expect;

namespace Wayfield.Tests
{
    internal static class CrowdTests
    {
        private const double Frame = 1.0 / 30;

        private static void Run(Crowd crowd, NavGrid grid, int steps, Action? before = null)
        {
            for (var step = 0; step < steps; step++)
            {
                before?.Invoke();
                crowd.Step(grid, Frame);
            }
        }

        public static void AnAgentIsReadInTheGamesUnits()
        {
            using var grid = new NavGrid(20, 20);
            using var profile = new Profile();
            using var crowd = new Crowd(profile, new CrowdOptions { Plane = GridPlane.XZ, CellSize = 2, Origin = new Float3(10, 5, 0) });
            var agent = crowd.Add((11, 3), new AgentOptions { Radius = 0.5, Tags = 4, UserData = 77 });
            crowd.SetAcceleration(agent, double.PositiveInfinity);
            crowd.SetSpeed(agent, 3);
            crowd.Order(agent, Order.GoTo((31, 3)));
            Run(crowd, grid, 30);
            var state = crowd[agent];
            Near(state.Position.X, 14);
            Near(state.Velocity.X, 3);
            Near(state.Facing.X, 1);
            Equal((state.Id, state.Radius, state.Tags, state.UserData, state.Status), (agent, 0.5, 4ul, 77ul, AgentStatus.Moving));
            var (flat, lifted) = (new Point[1], new Float3[1]);
            That(crowd.ReadPositions(flat) == 1 && crowd.ReadPositions(lifted) == 1 && flat[0] == state.Position);
            Equal((lifted[0].Y, lifted[0].Z, state.WorldPosition.Z), (5f, 3f, 3f));
            Refused(Status.ShortBuffer, () => crowd.ReadPositions(Array.Empty<Point>()));

            crowd.Steer(grid, Frame);
            Equal(crowd[agent].Position, state.Position);
            crowd.SetPositions(new[] { agent }, new Point[] { (20, 4) });
            crowd.Rest(agent, 9);
            Run(crowd, grid, 9);
            Equal(crowd[agent].Position, (20, 4));
            crowd.Teleport(agent, (31, 3));
            crowd.Step(grid, Frame);
            Equal((crowd.Events[0].Kind, crowd.Events[0].Agent), (CrowdEventKind.Arrived, agent));
            crowd.Remove(agent);
            Equal(crowd.Count, 0);
            Refused(Status.StaleId, () => _ = crowd[agent]);
        }

        public static void EachOrderIsObeyed()
        {
            using var grid = new NavGrid(30, 30);
            using var profile = new Profile();
            using var crowd = new Crowd(profile);
            using var table = new Table(grid, profile);
            using var field = new Field(profile);
            var fieldId = crowd.AddField(field);
            field.AddGoal((25, 3));
            var ids = new AgentId[7];
            crowd.Add(Enumerable.Range(0, 7).Select(at => new Point(1.5, 1.5 + 4 * at)).ToArray(), ids);
            crowd.Order(ids[0], Order.Follow(fieldId));
            crowd.Order(ids[1], Order.Route(new Point[] { (9, 9), (20, 9) }));
            crowd.Order(ids[2], Order.Hold);
            crowd.Order(ids[3], Order.Chase(ids[1], 1));
            crowd.Order(ids[4], Order.ChaseByTable(ids[2], 1));
            crowd.Order(ids.AsSpan(5), Order.Velocity((1, 0)));
            crowd.Order(ids[6], Order.Idle);
            Run(crowd, grid, 300, () => crowd.Consult(table, isLockstep: true));
            var all = crowd.ReadAll(new Buffer<AgentState>(0)).ToArray();
            var arrived = AgentStatus.Arrived;
            Items<AgentStatus>(all.Select(agent => agent.Status).ToArray(), arrived, arrived, AgentStatus.Holding, arrived, arrived, AgentStatus.Moving, AgentStatus.Idle);
            Near(all[5].Position.X, 11.5, 0.05);

            crowd.SetTags(ids[4], 1);
            Items(crowd.Find(Search.Nearest(all[2].Position, 99, except: ids[2]), new Buffer<AgentId>(1)), ids[4]);
            Items(crowd.Find(Search.Within((0, 0), 99, tags: 1), new Buffer<AgentId>(0)), ids[4]);
            Items(crowd.Find(Search.Rectangle((0, 20), (30, 30)), new Buffer<AgentId>(1)), ids[5], ids[6]);
            crowd.SetUpkeep(fieldId, false);
            field.AddGoal((0, 0));
            crowd.Step(grid, Frame);
            Equal(field.Update(grid), UpdateResult.Repaired);
            crowd.RemoveField(fieldId);
            crowd.Step(grid, Frame);
            Equal(crowd.Events[0].Kind, CrowdEventKind.TargetGone);
            Refused(Status.BadHandle, () => field.Cost((0, 0)));
        }

        public static void AWallKeepsAChaserOutOfRangeAndAWalkerShort()
        {
            using var grid = Sketch("....#....");
            using var profile = new Profile();
            using var crowd = new Crowd(profile, new CrowdOptions { SolveDelay = 2 });
            AgentId target = crowd.Add((5.5, 0.5)), chaser = crowd.Add((3.5, 0.5)), walker = crowd.Add((8.5, 0.5));
            crowd.Order(chaser, Order.Chase(target, 3));
            Run(crowd, grid, 10, () => { });
            Equal(crowd[chaser].Status, AgentStatus.Arrived);
            crowd.Order(chaser, Order.Chase(target, 3).WithClearLine());
            Run(crowd, grid, 10, () => { });
            Equal(crowd[chaser].Status, AgentStatus.NoRoute);

            crowd.Remove(target);
            crowd.Order(walker, Order.GoTo((0.5, 0.5)));
            var fellShort = 0;
            Run(crowd, grid, 120, () => fellShort += crowd.Events.ToArray().Count(it => it.Kind == CrowdEventKind.FellShort));
            Equal(fellShort, 1);
        }

        public static void AProfileOfItsOwnTakesAnAgentByALinkToABlocker()
        {
            using var grid = Sketch("..#....");
            grid.AddLink((1, 0), (3, 0), tags: 1);
            var gate = grid.Place(new Structure { Area = (5, 0) });
            using Profile timid = new Profile(refusedLinks: 1), bold = new Profile();
            using var crowd = new Crowd(timid);
            var agent = crowd.Add((1.5, 0.5), new AgentOptions { Profile = crowd.AddProfile(bold) });
            crowd.SetMass(agent, 2);
            crowd.Order(agent, Order.GoTo((6.5, 0.5)));
            crowd.Step(grid, Frame);
            Equal((crowd.Events[0].Kind, crowd.Events[0].From, crowd.Events[0].To), (CrowdEventKind.TookLink, new Cell(1, 0), new Cell(3, 0)));
            Run(crowd, grid, 30);
            Equal(crowd.Blocker(grid, agent), gate);
        }

        public static void AHordeTurnsOnWhoeverProvokesIt()
        {
            using var grid = new NavGrid(30, 9);
            using var profile = new Profile();
            using var crowd = new Crowd(profile);
            using var horde = new Horde(new HordeOptions { Foes = 1, FoeRange = 2, FoeLeash = 30, FoeMemory = 900 });
            var (orc, archer) = (crowd.Add((2, 4)), crowd.Add((12, 4), new AgentOptions { Tags = 1 }));
            horde.Enlist(crowd, new[] { orc });
            horde.Provoke(orc, archer);
            var spotted = 0;
            Run(crowd, grid, 120, () =>
            {
                horde.Update(crowd, grid);
                spotted += horde.Events.ToArray().Count(deed => deed.Kind == DeedKind.Spotted && deed.Other == archer);
            });
            Equal((spotted, horde.Attacks[0].Agent, horde.Attacks[0].Other, horde.Attacks[0].Structure), (1, orc, archer, StructureId.None));
            horde.Release(crowd, orc);
            Equal(crowd[orc].Status, AgentStatus.Idle);
            horde.Disband(crowd);
        }

        public static void AFormationFollowsItsLeader()
        {
            using var grid = new NavGrid(60, 20);
            using var profile = new Profile();
            using var crowd = new Crowd(profile);
            var ids = Enumerable.Range(0, 5).Select(at => crowd.Add((9 - at, 10))).ToArray();
            using var formation = new Formation(ids[4], new FormationOptions { Shape = FormationShape.Wedge, Spacing = 2 });
            formation.SetLeader(crowd, ids[0]);
            formation.Enlist(crowd, ids.AsSpan(1));
            formation.Release(crowd, ids[4]);
            formation.SetShape(FormationShape.Line);
            crowd.Order(ids[0], Order.GoTo((50, 10)));
            Run(crowd, grid, 900, () => formation.Update(crowd, grid));
            var ranks = ids[1..4].Select(id => crowd[id].Position).ToArray();
            That(ranks.All(at => at.X > 45) && ranks.Max(at => at.Y) - ranks.Min(at => at.Y) > 3 && crowd[ids[4]].Position.X < 9);
            using Formation clone = formation.Clone(), loaded = Formation.FromSaved(formation.Save());
            That(clone.Hash() == formation.Hash() && loaded.Hash() == formation.Hash());
            formation.Disband(crowd);
        }

        public static void ASavedSiegeGoesOnAsTheOriginalDoes()
        {
            using var siege = new Siege();
            Run(siege.Crowd, siege.Grid, 60, siege.Think);
            var (crowd, grid) = Crowd.FromSaved(siege.Crowd.Save(siege.Grid));
            using NativeObject first = crowd, second = grid;
            using Horde horde = Horde.FromSaved(siege.Horde.Save()), oldHorde = siege.Horde.Clone();
            using Flanking flanking = Flanking.FromSaved(siege.Flanking.Save()), oldFlanking = siege.Flanking.Clone();
            using var rollback = siege.Crowd.Clone();
            Equal((rollback.Hash(), oldHorde.Hash(), oldFlanking.Hash()), (crowd.Hash(), horde.Hash(), flanking.Hash()));
            Run(siege.Crowd, siege.Grid, 60, siege.Think);
            Run(crowd, grid, 60, () =>
            {
                flanking.Update(crowd, grid);
                horde.Update(crowd, grid);
            });
            using var field = crowd.OpenField(siege.FieldId);
            Equal((crowd.Hash(), field.Hash()), (siege.Crowd.Hash(), siege.Field.Hash()));
            That(crowd.Hash() != rollback.Hash() && grid.Hash() == siege.Grid.Hash());
        }

        public static unsafe void AFrameMakesNoGarbage()
        {
            using var siege = new Siege();
            using var drawing = new Drawing();
            using var router = new Router(siege.Profile);
            using var route = new Route();
            var (states, found, cells) = (new Buffer<AgentState>(), new Buffer<AgentId>(), new Buffer<Cell>(99));
            void Play()
            {
                siege.Think();
                siege.Crowd.Step(siege.Grid, Frame);
                var id = siege.Crowd.ReadAll(states)[0].Id;
                siege.Crowd.Find(Search.Within((5, 5), 99), found);
                siege.Field.Path((0, 0), cells);
                router.Route(siege.Grid, new Trip { Start = (0, 0), Goal = (9, 9) }, route, Budget.Work(999));
                drawing.Clear();
                drawing.AddAgents(siege.Crowd, new Area(0, 0, 40, 40));
                drawing.Lines();
                Float3 position;
                AgentId nearest;
                var isRead = siege.Crowd.Reader.WorldPositions(&id, &position, 1) == Status.Ok
                    && siege.Crowd.Reader.Find(Search.Nearest((position.X, position.Y), 1), &nearest, 1, out var count) == Status.Ok
                    && count == 1 && nearest == id;
                if (!isRead) throw new InvalidOperationException("an agent is not the nearest to itself");
            }
            for (var frame = 0; frame < 300; frame++) Play();
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var frame = 0; frame < 100; frame++) Play();
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
            That(siege.Horde.Attacks.Length > 0);
        }

        private sealed class Siege : IDisposable
        {
            public readonly NavGrid Grid = new NavGrid(40, 40);
            public readonly Profile Profile = new Profile();
            public readonly Flanking Flanking = new Flanking(0, new FlankingOptions { JamCost = 6 });
            public readonly Field Field;
            public readonly FieldId FieldId;
            public readonly Crowd Crowd;
            public readonly Horde Horde;

            public Siege()
            {
                Profile.SetPenalty(0);
                Grid.Place(new Structure { Area = (20, 9), Tags = 1 });
                (Field, Crowd) = (new Field(Profile), new Crowd(Profile));
                Field.TargetStructures(1);
                FieldId = Crowd.AddField(Field);
                Horde = new Horde(new HordeOptions { Field = FieldId, Uncrowds = true });
                Horde.Enlist(Crowd, Enumerable.Range(0, 12).Select(at => Crowd.Add((5 + at % 3, 5 + at / 3))).ToArray());
            }

            public void Think()
            {
                Flanking.Update(Crowd, Grid);
                Horde.Update(Crowd, Grid);
            }

            public void Dispose() => Array.ForEach(new IDisposable[] { Grid, Profile, Flanking, Field, Crowd, Horde }, part => part.Dispose());
        }
    }
}
