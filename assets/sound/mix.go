package sound

import (
	"fmt"
	"math"

	"paranode/assets/model"
)

// speaker is how much of a channel goes to the left and to the right.
type speaker [2]float32

var (
	left, right         = speaker{1, 0}, speaker{0, 1}
	rearLeft, rearRight = speaker{math.Sqrt2 / 2, 0}, speaker{0, math.Sqrt2 / 2}
	centre              = speaker{math.Sqrt2 / 2, math.Sqrt2 / 2}
	// bass is left out, as in ITU-R BS.775's downmix.
	bass = speaker{}
)

// mixer builds a sound from frames of any number of channels.
type mixer struct {
	model.Sound
	// gains has one for each channel, or none if there is nothing to mix.
	gains []speaker
}

// newMixer sets aside room for a number of frames, and will take no more.
// layout is asked only about 3 to maxChannels channels.
func newMixer(rate, channels int, frames int64, layout func(channels int) []speaker) (*mixer, error) {
	m := &mixer{Sound: model.Sound{Rate: rate, Channels: min(channels, 2)}}
	switch {
	case channels < 1 || channels > maxChannels:
		return nil, fmt.Errorf("it has %d channels, and 1 to %d are supported", channels, maxChannels)
	case rate < minRate || rate > maxRate:
		return nil, fmt.Errorf("its rate is %d Hz, and %d to %d are supported", rate, minRate, maxRate)
	case frames > int64(maxSamples/m.Channels):
		return nil, fmt.Errorf("it lasts %d s, and the limit for its rate and channels is %d s: shorten it, or make it mono",
			frames/int64(rate), maxSamples/m.Channels/rate)
	}
	m.Samples = make([]int16, 0, int(frames)*m.Channels)
	if channels > 2 {
		m.gains = withHeadroom(layout(channels))
	}
	return m, nil
}

// withHeadroom scales gains so that the mix cannot clip.
func withHeadroom(layout []speaker) []speaker {
	var sum speaker
	for _, s := range layout {
		sum[0], sum[1] = sum[0]+s[0], sum[1]+s[1]
	}
	most := max(sum[0], sum[1], 1)
	gains := make([]speaker, len(layout))
	for i, s := range layout {
		gains[i] = speaker{s[0] / most, s[1] / most}
	}
	return gains
}

func (m *mixer) full() bool { return len(m.Samples) == cap(m.Samples) }

// add takes whole frames of samples from -1 to 1.
func (m *mixer) add(samples []float32) {
	if m.gains == nil {
		for _, v := range samples[:min(len(samples), cap(m.Samples)-len(m.Samples))] {
			m.Samples = append(m.Samples, quantize(v))
		}
		return
	}
	for ; len(samples) > 0 && !m.full(); samples = samples[len(m.gains):] {
		var l, r float32
		for i, gain := range m.gains {
			// The conversions keep processors that can fuse from rounding otherwise.
			l, r = l+float32(samples[i]*gain[0]), r+float32(samples[i]*gain[1])
		}
		m.Samples = append(m.Samples, quantize(l), quantize(r))
	}
}

func quantize(v float32) int16 {
	if math.IsNaN(float64(v)) {
		return 0
	}
	return int16(min(max(math.RoundToEven(float64(v)*(1<<15)), math.MinInt16), math.MaxInt16))
}
