package valid

const (
	// MaxName is ample for a name that code, not a person, reads.
	MaxName = 256
	// MaxText is a few lines above a head; every frame has to draw it.
	MaxText = 512
	// MaxPattern bounds the address that is spelt out for each tile.
	MaxPattern = 1024
	// MaxSlope is in radians, and short of upright, which has no tangent.
	MaxSlope = 1.56
	// MaxPlaybackSpeed keeps a clip's time exact for years.
	MaxPlaybackSpeed = 1000
	// MaxActionSpeed keeps a tick within two parts of an action.
	MaxActionSpeed = 100
)

// A light may go far beyond a searchlight.
const (
	MaxLightRange = 1000
	MaxIntensity  = 100
)

// An emitter's particles are far more than a frame draws of one, and last no
// longer than a minute.
const (
	MaxParticleRate = 10_000
	MaxBurst        = 10_000
	MaxParticleLife = 60
)

// A sound carries a hand's breadth at least, and may be shifted by three octaves.
const (
	MinVoiceRange = 0.1
	MinPitch      = 0.125
	MaxPitch      = 8
)
