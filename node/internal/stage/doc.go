// Package stage gives one group of neurons its scene and the Host API that
// works on it: ParaAsset, ParaScene, ParaCamera, ParaTerrain and their objects.
// It checks all that scripts pass, so that the simulation need not, turns the
// simulation's events into activations, and holds the assets that are in use.
// It knows nothing of the network, the window or the clock: its owner says when
// a tick is due. A Stage belongs to its group's goroutine.
//
// An error leaves a call by a panic, so each call reads and pays for all its
// arguments before it takes or changes anything.
//
// # Where things are
//
// Start with stage.go, whose Tick lists the parts in the order in which they run.
// A name with a star below stands for the files that begin so.
//
// What every part uses:
//
//	call, argument, table    a call from a script, and reading its arguments
//	thing, roll, memory      an object as scripts know it, by ID, and what it weighs
//	asset, look, collider    the assets in use; nearest says which to fetch first
//	limits, *limits          the bounds and costs
//
// The Host API:
//
//	scene, create, delete, object, event    ParaScene, objects and their handlers
//	character, controller, region           walking, habits, and areas kept active
//	effect, particles, voice, sky, camera   what is only seen and heard
//	terrain, heights, patch                 ParaTerrain's tiles
//	pager, paging, visit                    tiles that come and go, with their objects
//	ui*                                     ParaUI
//	store*, offer                           ParaStore
//	action*                                 ParaAction: takes and performances
//	behavior*                               scripts that objects carry
//	live*                                   VRML and X3D scenes
//	edit*                                   ParaEdit, and the editor's preview
//	exercise*                               ParaDIS
//
// Other members of the world, through package presence:
//
//	presence, paraworld, company   the exchange in each tick, and ParaWorld's events
//	player*, key*                  the roster, talk and shared keys
//	sharing*, describe*, lend      objects that are owned here
//	ghost*, crowd                  those that are not
//	field*                         objects' shared fields
//	place, placing                 beacons, locales and rules
//	portal*, arrive, neighbor      ways to other worlds
//
// Outlasting a reload or a restart:
//
//	plan, trait*, change, digest   who has set what about an object: a top level, or play
//	setting*                       the same for the scene and the world
//	reload, rename, *reload        running top levels again, and sweeping up; also
//	                               uiplan and voiceencore
//	checkpoint*                    writing records, and building from them again
//
// For the rest of the node:
//
//	visitor*               playing by commands, for package dialog and tests
//	chart                  the console's map
//	vocabulary, checking   the Host API as the checker knows it
//
// What needs no Stage is in packages below this one: valid has the bounds on an
// object, form its description for other members, saved a checkpoint's records,
// and relief the shaping of terrain. trail infers motion from scripts' moves, and
// encore keeps sounds and regions running through a reload.
package stage
