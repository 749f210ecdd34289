package dis

import (
	"math"
	"time"
)

// The standard's defaults.
const (
	DefaultHeartbeat = 5 * time.Second
	DefaultTimeout   = 12 * time.Second
	// An entity's state is sent when the prediction is off by so many metres or radians.
	positionThreshold, angleThreshold = 1.0, 3 * math.Pi / 180
)

const (
	// MaxEntities is a large exercise, and applies to each direction.
	MaxEntities = 8192
	// maxStates in one step spread the heartbeats of many entities, which a socket's
	// buffer would drop if they came at once.
	maxStates = 128
	// Heartbeats and time-outs lie between these.
	minInterval, maxInterval = 100 * time.Millisecond, 10 * time.Minute
	// A PDU that is older than the last by less than reordering was overtaken. By more,
	// its sender has restarted.
	reordering = 2 * time.Second
	// A correction fades by 1/e in fadeTime. One that is further than snapDistance and a
	// second's travel shows at once.
	fadeTime     = 200 * time.Millisecond
	snapDistance = 20
	// Two estimates of a rate agree if they differ by less than this share.
	steadyShare = 0.2
	// maxHeight bounds the origin's, in metres.
	maxHeight = 1e6
)
