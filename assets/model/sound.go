package model

// Sound is decoded audio.
type Sound struct {
	// Rate is in frames a second. A frame is a sample for each of 1 or 2 Channels.
	Rate, Channels int
	Samples        []int16
}

// Seconds is how long it lasts.
func (s *Sound) Seconds() float64 { return float64(len(s.Samples)/s.Channels) / float64(s.Rate) }
