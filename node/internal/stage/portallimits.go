package stage

import "paranode/world"

const (
	// maxPortals are more doors than a town has. Each tick looks at them all.
	maxPortals = 1024
	// maxPortalLink holds a link with a dozen relayed addresses.
	maxPortalLink = 4096
	// maxNeighbors is every side and corner, many times over.
	maxNeighbors = 64
	// A neighbour's land is wide enough to get past the margin of its border.
	minNeighborSide = 2.0

	// portalBytes is a portal or a neighbour, besides three times its link's text.
	portalBytes = 256
	// linkCost is for each byte of a link that is parsed, in Lua instructions.
	linkCost = 40

	// quietTicks lie between two messages about a world's links to beacons that it lacks,
	// so that it cannot push the node's other lines out of sight.
	quietTicks = 5 * world.TickRate

	// prefetchRange, in metres, is some seconds' walk from a portal.
	prefetchRange = 30.0
	// The player is in a portal from touchMargin, which is more than a solid keeps a
	// walker off, and out of it again from leaveMargin.
	touchMargin, leaveMargin = 0.02, 0.2
	// maxSweep is the longest move of one tick that passes through what lies on its way.
	// A longer one is a script's doing.
	maxSweep = 3.0
	// footprintGap is the least that the way back ends short of a portal or a border.
	footprintGap = 0.6
)
