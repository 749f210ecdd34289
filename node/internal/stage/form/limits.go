package form

// MaxSounds of one object are described; one more ends the oldest.
const MaxSounds = 8

// What a player may make others show: enough for a giant with a torch, and too
// little to fill a view or a frame's budgets. Lengths are in metres.
const (
	maxAvatarScale  = 4.0
	MaxAvatarRadius = 2.0
	MaxAvatarHeight = 8.0
	// maxAvatarText bytes may follow the nick.
	maxAvatarText = 64
	// maxPlayerOffset bounds where a light or an emitter is.
	maxPlayerOffset = 4.0

	MaxPlayerLightRange    = 30.0
	maxPlayerIntensity     = 4.0
	MaxPlayerRate          = 200.0
	maxPlayerBurst         = 500
	maxPlayerLife          = 5.0
	maxPlayerParticle      = 1.0
	maxPlayerParticleSpeed = 12.0
	maxPlayerSoundRange    = 100.0
	// MaxPlayerAssets may be named for one object, since each is fetched or reported.
	MaxPlayerAssets = 64
)
