package viewer

import (
	"context"
	"encoding/binary"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"

	"paranode/cmd/paranode/internal/mixer"
	"paranode/world"
)

const (
	channels, sampleBytes = 2, 4
	chunkSamples          = channels * mixer.Rate * int(chunkTime/time.Millisecond) / 1000
)

// speaker plays a game's sounds. It uses Oto directly, since through Ebitengine's
// audio a missing device would close the window.
type speaker struct {
	mu    sync.Mutex
	mixer mixer.Mixer
	muted bool
	chunk [chunkSamples]float32
}

// toggle mutes or unmutes, and reports whether it is now muted.
func (s *speaker) toggle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.muted = !s.muted
	s.mixer.Mute(s.muted)
	return s.muted
}

// hear reports whether the snapshot needs a device.
func (s *speaker) hear(snapshot *world.Snapshot, open bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !open && (s.muted || len(snapshot.Voices) == 0) {
		return false
	}
	s.mixer.Hear(snapshot)
	return true
}

// Read gives the device its next samples.
func (s *speaker) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	samples := s.chunk[:min(chunkSamples, len(p)/sampleBytes/channels*channels)]
	s.mixer.Mix(samples)
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(p[sampleBytes*i:], math.Float32bits(sample))
	}
	return sampleBytes * len(samples), nil
}

// play opens the device when there is first something to hear, and returns when
// ctx ends or with the device's failure. It may run once in a process.
func (s *speaker) play(ctx context.Context, latest func() *world.Snapshot) error {
	poll := time.NewTicker(listenTime)
	defer poll.Stop()
	var device *oto.Context
	var heard *world.Snapshot
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-poll.C:
		}
		if device != nil && device.Err() != nil {
			return device.Err()
		}
		snapshot := latest()
		if snapshot == heard || snapshot == nil {
			continue
		}
		if heard = snapshot; !s.hear(snapshot, device != nil) || device != nil {
			continue
		}
		// The device opens in the background, and its errors come through Err.
		hushDrivers()
		var err error
		if device, _, err = oto.NewContext(&oto.NewContextOptions{
			SampleRate: mixer.Rate, ChannelCount: channels, Format: oto.FormatFloat32LE, BufferSize: deviceTime, ApplicationName: "Paranode",
		}); err != nil {
			return err
		}
		player := device.NewPlayer(s)
		defer player.PauseAndStopReading()
		player.SetBufferSize(sampleBytes * chunkSamples * int(deviceTime/chunkTime))
		player.Play()
	}
}

// briefly gives a driver's error on one line, without its list of every other
// device that was tried.
func briefly(err error) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), "oto: ", ""), `, "`)
	return strings.Join(strings.Fields(first), " ")
}
