package main

import (
	"errors"

	"paranode/world/ui"
)

type fontReport struct {
	Name   string `json:"name"`
	Glyphs int    `json:"glyphs"`
	Format string `json:"format"`
}

var fontSignatures = map[string]string{
	"\x00\x01\x00\x00": "ttf", "true": "ttf", "OTTO": "otf", "ttcf": "ttc", "wOFF": "woff", "wOF2": "woff",
}

// fontFormat is "" for what is not a font.
func fontFormat(data []byte) string { return fontSignatures[string(data[:min(len(data), 4)])] }

func inspectFont(format string, data []byte) (fontReport, error) {
	if format == "woff" {
		return fontReport{}, errors.New("WOFF fonts are not supported: convert it to TTF or OTF")
	}
	font, err := ui.ParseFont(data)
	if err != nil {
		return fontReport{}, err
	}
	name, glyphs := font.Describe()
	return fontReport{name, glyphs, format}, nil
}
