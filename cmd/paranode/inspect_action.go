package main

import (
	"errors"
	"fmt"
	"os"

	"paranode/assets/action"
)

type actionReport struct {
	Seconds float64       `json:"seconds"`
	Ticks   int           `json:"ticks"`
	Start   int           `json:"start"`
	Actors  []actorReport `json:"actors"`
	Parts   int           `json:"parts"`
	// Packed is the bytes of the packed form.
	Packed int    `json:"packed"`
	Format string `json:"format"`
}

type actorReport struct {
	Name   string   `json:"name"`
	Tracks []string `json:"tracks"`
}

func isAction(data []byte) bool { return action.IsPacked(data) || action.IsTable(data) }

// readAction checks all of either form, and gives the packed one.
func readAction(data []byte) (header *action.Header, packed []byte, err error) {
	if packed, err = action.Pack(data); err == nil {
		header, err = action.ReadHeader(packed, int64(len(packed)))
	}
	for part := 0; err == nil && part < header.Parts(); part++ {
		_, err = header.PartOf(part, packed)
	}
	return header, packed, err
}

func inspectAction(data []byte, pngPath string) (actionReport, error) {
	if pngPath != "" {
		return actionReport{}, errors.New("--png converts images, and this is an action")
	}
	h, packed, err := readAction(data)
	if err != nil {
		return actionReport{}, err
	}
	report := actionReport{Seconds: h.Seconds(), Ticks: h.Ticks, Start: h.Start, Parts: h.Parts(), Packed: len(packed), Format: "action table"}
	if action.IsPacked(data) {
		report.Format = "action"
	}
	for _, name := range h.Actors() {
		actor := actorReport{Name: name}
		for _, track := range h.Tracks {
			if track.Actor == name {
				actor.Tracks = append(actor.Tracks, track.Name)
			}
		}
		report.Actors = append(report.Actors, actor)
	}
	return report, nil
}

// convertAction gives the form that out's name asks for, and with no out the table.
func convertAction(data []byte, out string) (conversion, error) {
	h, packed, err := readAction(data)
	if err != nil {
		return conversion{}, err
	}
	if out == "" {
		out = ".tsv"
	}
	converted, err := h.FormFor(out, packed)
	if err != nil {
		return conversion{}, fmt.Errorf("cannot write %s: %w", out, err)
	}
	return conversion{Script: string(converted)}, nil
}

// actionIn gives a file's bytes if it is an action.
func actionIn(file string) []byte {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		if data, err := readAsset(file); err == nil && isAction(data) {
			return data
		}
	}
	return nil
}
