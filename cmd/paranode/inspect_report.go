package main

import (
	"context"

	"paranode/assets/modelfile"
	"paranode/assets/picture"
	"paranode/assets/sound"
)

type modelReport struct {
	Triangles int           `json:"triangles"`
	Min       [3]float64    `json:"min"`
	Max       [3]float64    `json:"max"`
	Parts     int           `json:"parts"`
	Format    string        `json:"format"`
	Clips     []clipReport  `json:"clips,omitempty"`
	Lights    []lightReport `json:"lights,omitempty"`
	Warnings  []string      `json:"warnings,omitempty"`
}

type clipReport struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// lightReport is in the axes that a world shows the model in.
type lightReport struct {
	Position [3]float64 `json:"position"`
	Color    [3]float32 `json:"color"`
	Range    float64    `json:"range"`
	Cone     float64    `json:"cone,omitempty"`
}

type imageReport struct {
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Format   string   `json:"format"`
	Warnings []string `json:"warnings,omitempty"`
}

type soundReport struct {
	Seconds  float64 `json:"seconds"`
	Rate     int     `json:"rate"`
	Channels int     `json:"channels"`
	Format   string  `json:"format"`
}

func inspectModel(format modelfile.Format, data []byte, open modelfile.Opener) (modelReport, error) {
	fileBytes := len(data)
	m, err := format.Decode(data, func(reference string) ([]byte, error) {
		referred, err := open(reference)
		fileBytes += len(referred)
		return referred, err
	})
	if err != nil {
		return modelReport{}, err
	}
	report := modelReport{Triangles: m.Triangles(), Parts: len(m.Parts), Format: format.Name}
	report.Warnings = append(modelfile.Misfits(m, fileBytes), m.Warnings...)
	report.Min, report.Max = format.FileBox(m)
	if m.Rig != nil {
		for _, clip := range m.Rig.Clips {
			report.Clips = append(report.Clips, clipReport{clip.Name, clip.Duration})
		}
	}
	for _, light := range m.Lights {
		report.Lights = append(report.Lights, lightReport{light.Position, light.Color, light.Range, light.Cone})
	}
	return report, nil
}

func inspectImage(data []byte, pngPath string) (imageReport, error) {
	decoded, err := picture.Decode(data)
	if err == nil && pngPath != "" {
		err = savePNG(pngPath, decoded)
	}
	if err != nil {
		return imageReport{}, err
	}
	return imageReport{decoded.Rect.Dx(), decoded.Rect.Dy(), picture.Format(data), picture.Warnings(data)}, nil
}

func inspectSound(ctx context.Context, data []byte) (soundReport, error) {
	s, err := sound.Decode(ctx, data)
	if err != nil {
		return soundReport{}, err
	}
	return soundReport{s.Seconds(), s.Rate, s.Channels, sound.Format(data)}, nil
}
