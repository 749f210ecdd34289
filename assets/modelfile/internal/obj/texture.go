package obj

import (
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

// textureMap is a map statement: options, and then a file's name.
type textureMap struct {
	name          string
	scale, offset [3]float64
	wrap          model.Wrap
}

// readMap returns nil if the statement names no file.
func readMap(text string, notes *intake.Notes) *textureMap {
	t := &textureMap{scale: [3]float64{1, 1}}
	for {
		option, rest := cutWord(text)
		switch option = strings.ToLower(option); option {
		case "-s":
			text = cutNumbers(t.scale[:], rest)
		case "-o":
			text = cutNumbers(t.offset[:], rest)
		case "-clamp":
			if option, text = cutWord(rest); strings.EqualFold(option, "on") {
				t.wrap = model.Clamp
			}
		case "-t", "-mm":
			text = cutNumbers(make([]float64, 3), rest)
			notes.Warn("the texture option %s is not supported", option)
		case "-imfchan", "-type":
			_, text = cutWord(rest)
			notes.Warn("the texture option %s is not supported", option)
		case "-bm", "-blendu", "-blendv", "-boost", "-cc", "-texres", "-colorspace": // for bumps, or hints
			_, text = cutWord(rest)
		default:
			if t.name = intake.Name(fileName(text)); t.name == "" || t.name == "." {
				return nil
			}
			return t
		}
	}
}

// cutNumbers reads as many as there are, but leaves a word for the file's name.
func cutNumbers(dst []float64, text string) string {
	for i := range dst {
		word, rest := cutWord(text)
		x, ok := number(word)
		if !ok || rest == "" {
			break
		}
		dst[i], text = intake.Tame(x), rest
	}
	return text
}

// load looks beside the library and then, as some tools mean it, beside the model.
func (t *textureMap) load(files *intake.Files, folder string) *intake.Picture {
	if t == nil {
		return nil
	}
	name := t.name
	switch absolute := name[0] == '/' || name[0] == '\\' || strings.Contains(name, ":"); {
	case folder == "" || folder == "./" || folder == `.\`:
		return files.Picture(name)
	case absolute:
		name = name[strings.LastIndexAny(name, `/\:`)+1:]
	}
	return files.Picture(folder+name, t.name)
}

// place scales and moves a UV, and measures it from the top instead of the bottom.
func (t *textureMap) place(uv [2]float32) [2]float32 {
	along := func(i int) float64 { return float64(float64(uv[i])*t.scale[i]) + t.offset[i] }
	return [2]float32{float32(along(0)), float32(1 - along(1))}
}
