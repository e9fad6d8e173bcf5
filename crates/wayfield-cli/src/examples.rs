//! The examples at the end of each `--help`. The tests run every one.

pub const PROGRAM: &str = "\
Examples:
  # Watch a siege: this writes siege.gif
  wayfield sim
  # See what a level holds, and then a field on it
  wayfield info town.tmx
  wayfield field town.tmx --wall Walls --goal 10,4 --out field.png

Each command's --help has more.";

pub const INFO: &str = "\
Examples:
  # List a level's keys and objects
  wayfield info town.tmx
  # Check that some flags give every key a meaning
  wayfield info yard.txt --breach W=4 --json";

pub const FIELD: &str = "\
Examples:
  # Draw the way to a goal from everywhere
  wayfield field town.tmx --wall Walls --goal Chest --out field.png
  # Two goals, one of them worth 10 cells more walking; explain the cost of one cell
  wayfield field yard.txt --breach W=4 --goal 4,3,10 --goal 17,8 --at 0,0
  # The costs for an agent two cells wide, as a NumPy array
  wayfield field arena.map --goal 10,4 --size 2 --out costs.npy";

pub const ROUTE: &str = "\
Examples:
  # Draw the cheapest route between two cells
  wayfield route arena.map --from 0,0 --to 10,4 --smooth --out route.png
  # Between two objects of a level
  wayfield route town.tmx --wall Walls --from Player --to Chest
  # The shortest line at any angle, 0.4 cells clear of the walls
  wayfield route arena.map --any-angle --radius 0.4 --from 0.5,0.5 --to 10.5,4.5
  # Among polygons, ending as near to the goal as there is a way
  wayfield route land.geojson --from -2,3 --to 3,2 --closest --out route.svg";

pub const BAKE: &str = "\
Examples:
  # The next step between any two cells
  wayfield bake arena.map --table --out arena.table
  # An index for any-angle routes, and a route that uses it
  wayfield bake land.geojson --any-angle --out land.graph
  wayfield route land.geojson --baked land.graph --from -2,3 --to 7,4";

pub const SCEN: &str = "\
Examples:
  # Solve a field for each row; the exit status is 1 if any length is wrong
  wayfield scen arena.map arena.map.scen
  # The same by single routes, with every length
  wayfield scen arena.map arena.map.scen --method route --json";

pub const SIM: &str = "\
Examples:
  # Run the siege, and write siege.gif
  wayfield sim
  # Another scene, with no picture
  wayfield sim flank --congestion off --no-picture
  # Walk 200 agents across your own level
  wayfield sim town.tmx --wall Walls --goal Chest --spawn 0,0,4,8 --agents 200 --out town.gif";

pub const SAVE: &str = "\
Examples:
  # Apply a legend, and write a file that a game reads with no level reader
  wayfield save town.tmx --wall Walls --out town.wfg";

pub const COMPLETIONS: &str = "\
Examples:
  wayfield completions bash > ~/.local/share/bash-completion/completions/wayfield
  wayfield completions fish > ~/.config/fish/completions/wayfield.fish
  # Any folder in zsh's fpath will do
  wayfield completions zsh > ~/.zfunc/_wayfield";
