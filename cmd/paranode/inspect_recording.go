package main

import (
	"errors"
	"io"
	"os"
	"time"

	"paranode/cmd/paranode/internal/recording"
	"paranode/world"
)

type recordingReport struct {
	Format     string        `json:"format"`
	Seconds    float64       `json:"seconds"`
	Whole      bool          `json:"whole"`
	Bytes      int64         `json:"bytes"`
	AssetBytes int64         `json:"asset_bytes"`
	KeyFrames  int           `json:"key_frames"`
	Worlds     []visitReport `json:"worlds"`
}

type visitReport struct {
	At    float64   `json:"at"`
	World string    `json:"world,omitempty"`
	Title string    `json:"title"`
	Date  time.Time `json:"date,omitzero"`
}

// isRecording looks at no pipe, whose bytes the other decoders would then lack.
func isRecording(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(recording.Magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == recording.Magic
}

func inspectRecording(path, pngPath string) (report recordingReport, err error) {
	r, file, err := openRecording(path)
	if err != nil {
		return report, err
	}
	defer file.Close()
	if pngPath != "" {
		return report, errors.New("--png converts images, and this is a recording: use `paranode replay --screenshot`")
	}
	report = recordingReport{"recording", float64(r.Ticks) / world.TickRate, r.Whole, r.Bytes, r.AssetBytes, r.KeyFrames(), nil}
	for _, v := range r.Visits {
		visit := visitReport{At: float64(v.Tick) / world.TickRate, World: v.World, Title: v.Title}
		if v.Unix != 0 {
			visit.Date = time.Unix(v.Unix, 0).UTC()
		}
		report.Worlds = append(report.Worlds, visit)
	}
	return report, nil
}
