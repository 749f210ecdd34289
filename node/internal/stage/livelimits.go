package stage

// The bounds on live scenes.
const (
	// maxLiveScenes are each looked at in every tick, in case their roots have moved.
	maxLiveScenes = 1024
	// maxWatches are the fields of one scene that have handlers.
	maxWatches = 256
	// maxScenePictures keeps one built scene from taking all of the gallery's places.
	maxScenePictures = 1024
	// maxLiveNumbers go to scripts from one scene in a tick, or into one field.
	maxLiveNumbers = 1 << 18
	// maxLiveText is one string that a field is set to: a page of Text, or a URL.
	maxLiveText = 1 << 16
	// maxBuiltText is one that a scene is built with: any that a script can spell out.
	maxBuiltText = 4 << 20

	// liveWork, about 10 ms, is what all share in a tick. What they take beyond it
	// they pay back by missing ticks.
	liveWork = 1_000_000
	// What the stage's part costs, in the same units.
	pieceWork, colliderWork = 200, 100 // the second for each triangle

	liveSceneBytes, livePieceBytes, watchBytes = 1024, 256, 128
	elementBytes, fieldBytes, numberBytes      = 96, 160, 8

	// eyeHeight is where the player is for a ProximitySensor, as in the standard.
	eyeHeight = 1.6
	// roamSpeed is a free camera's for a NavigationInfo with speed 1. Files leave
	// that as it is and count on the browser to go faster.
	roamSpeed = 4
	// lowestSun is the least sine of its height, so that a level DirectionalLight shines.
	lowestSun = 0.3
)
