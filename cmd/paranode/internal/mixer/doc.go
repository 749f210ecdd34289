// Package mixer turns the voices of a scene's snapshots into stereo samples. It
// is pure: it knows no device and no clock, and time passes for it only as
// samples are asked for.
package mixer
