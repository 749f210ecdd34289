// Package sound decodes WAV, Ogg Vorbis and MP3 files into 16-bit samples of
// one or two channels. It knows only bytes, and takes them to come from
// strangers: every size is checked before it, or a library, sets memory aside.
package sound

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"paranode/assets/model"
)

const advice = "convert it to WAV (PCM), Ogg Vorbis or MP3"

var (
	errUnknown   = errors.New("not a WAV, Ogg Vorbis or MP3 sound")
	errTruncated = errors.New("the file is cut short")
)

// foreign are the formats that are known only so that they can be named.
var foreign = []struct {
	name      string
	at        int
	signature string
}{
	{"FLAC", 0, "fLaC"}, {"AIFF", 8, "AIFF"}, {"AIFF", 8, "AIFC"}, {"MP4", 4, "ftyp"}, {"MIDI", 0, "MThd"},
	{"AU", 0, ".snd"}, {"CAF", 0, "caff"}, {"WMA", 0, "\x30\x26\xb2\x75"}, {"WebM", 0, "\x1a\x45\xdf\xa3"},
	{"AAC", 0, "\xff\xf1"}, {"AAC", 0, "\xff\xf9"}, {"RF64", 0, "RF64"}, {"big-endian WAV", 0, "RIFX"},
}

func hasAt(data []byte, at int, signature string) bool {
	return len(data) >= at && bytes.HasPrefix(data[at:], []byte(signature))
}

// Format tells by content whether data is "wav", "ogg" or "mp3", or gives the
// name of a format that Decode refuses. It returns "" for anything else.
func Format(data []byte) string {
	switch {
	case hasAt(data, 0, "RIFF") && hasAt(data, 8, "WAVE"):
		return "wav"
	case hasAt(data, 0, "OggS"):
		return "ogg"
	}
	for _, f := range foreign {
		if hasAt(afterID3(data), f.at, f.signature) {
			return f.name
		}
	}
	if isMP3(data) {
		return "mp3"
	}
	return ""
}

// Decode gives a sound at its own rate. More than two channels are mixed down,
// and a file that is cut short gives what is there. A long MP3 takes seconds,
// unless ctx ends.
func Decode(ctx context.Context, data []byte) (*model.Sound, error) {
	var decode func(context.Context, []byte) (*model.Sound, error)
	format := Format(data)
	switch format {
	case "":
		return nil, errUnknown
	case "wav":
		decode = decodeWAV
	case "ogg":
		decode = decodeOgg
	case "mp3":
		decode = decodeMP3
	default:
		return nil, unsupported(format)
	}
	s, err := guard(func() (*model.Sound, error) { return decode(ctx, data) })
	if err == nil && len(s.Samples) == 0 {
		err = errors.New("it has no samples")
	}
	if err != nil {
		return nil, fmt.Errorf("decoding %s sound: %w", format, err)
	}
	return s, nil
}

// guard is needed because the libraries index by what a file says.
func guard(decode func() (*model.Sound, error)) (s *model.Sound, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged (%v): export it again", cause)
		}
	}()
	return decode()
}

func unsupported(name string) error { return fmt.Errorf("%s is not supported: %s", name, advice) }
