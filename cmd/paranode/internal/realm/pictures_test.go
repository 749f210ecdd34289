package realm

import (
	"bytes"
	"flag"
	"image"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/image/draw"

	"paranode/cmd/paranode/internal/flipbook"
	"paranode/node"
	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

var (
	picturesDir = flag.String("pictures", "", "stage testdata/scenes.txtar, and save its pictures in this folder")
	onlyScenes  = flag.String("scenes", "^docs/", "with -pictures, a pattern for the scenes' names")
)

const filmRate = 10

var pictureSize, filmSize = image.Rect(0, 0, 1280, 720), image.Rect(0, 0, 640, 360)

// studio poses players on the demo's own mesh, and draws what the first of them sees.
type studio struct {
	t        *testing.T
	realm    *Realm
	helpers  string
	cast     map[string]*node.Session
	renderer *render.Renderer
	film     gif.GIF
}

// lead is the player through whose eyes the pictures are taken.
const lead = "Traveller"

func (s *studio) session(nick string) *node.Session {
	if s.cast[nick] == nil {
		display := ui.Display{Width: pictureSize.Dx(), Height: pictureSize.Dy(), Scale: 1}
		s.cast[nick] = must(s.realm.join(s.t.Context(), nick, node.PlayOptions{Nick: nick, Display: display})).Session()
		s.cast[nick].Loaded(s.t.Context())
	}
	return s.cast[nick]
}

func (s *studio) enter(nick, place string) {
	session, name := s.session(nick), s.realm.names[place]
	if session.World() != name {
		if err := session.Travel("para://" + name); err != nil {
			s.t.Fatal(err)
		}
		await(s.t, s.realm, nick+" to enter the "+place, func(Survey) bool { return session.World() == name })
	}
	session.Loaded(s.t.Context())
}

// direct runs Lua on a world's host, or on a player's node.
func (s *studio) direct(who, code string) {
	on, entry := s.realm.host(who), node.Entry{Neuron: "para://" + s.realm.names[who] + "/kit/server/foes.npl", Code: code}
	if on == nil {
		entry = node.Entry{Neuron: "para://" + s.session(who).World() + "/main.npl", Code: s.helpers + code}
		on = s.realm.players[who].node
	}
	result := must(on.Evaluate(s.t.Context(), entry))
	if result.Error != "" {
		s.t.Errorf("%s: %s", code, result.Error)
	}
	for _, line := range result.Printed {
		s.t.Log(line)
	}
}

func (s *studio) draw(scene *world.Snapshot) *image.RGBA {
	picture := image.NewRGBA(pictureSize)
	s.renderer.Draw(picture, render.Compose(scene, nil, 0, scene.Camera))
	return picture
}

func (s *studio) save(name string, encode func(*bytes.Buffer) error) {
	var data bytes.Buffer
	err := encode(&data)
	if err == nil {
		err = os.WriteFile(filepath.Join(*picturesDir, name), data.Bytes(), 0o666)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// shoot adds to the film. Each shot has a palette of its own.
func (s *studio) shoot(length time.Duration) {
	var colors flipbook.Census
	frames := make([]*image.RGBA, length*filmRate/time.Second)
	for i := range frames {
		frames[i] = image.NewRGBA(filmSize)
		draw.ApproxBiLinear.Scale(frames[i], filmSize, s.draw(s.session(lead).Snapshot()), pictureSize, draw.Src, nil)
		colors.Count(frames[i])
		time.Sleep(time.Second / filmRate)
	}
	book := flipbook.New(&colors, filmSize.Size(), filmRate)
	for _, frame := range frames {
		book.Add(frame)
	}
	var data bytes.Buffer
	if err := book.Encode(&data); err != nil {
		s.t.Fatal(err)
	}
	shot := must(gif.DecodeAll(&data))
	s.film.Image, s.film.Delay = append(s.film.Image, shot.Image...), append(s.film.Delay, shot.Delay...)
}

func (s *studio) perform(line string) {
	switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
	case verb == "" || verb == "#":
	case verb == "wait":
		time.Sleep(must(time.ParseDuration(rest)))
	case verb == "film":
		s.shoot(must(time.ParseDuration(rest)))
	case verb == "picture":
		picture := s.draw(s.session(lead).Loaded(s.t.Context()))
		s.save(rest+".png", func(to *bytes.Buffer) error { return png.Encode(to, picture) })
		s.t.Logf("%s has %+v", rest, s.renderer.Stats())
	case strings.HasSuffix(verb, ":"):
		s.direct(strings.TrimSuffix(verb, ":"), rest)
	case strings.HasPrefix(rest, "enters "):
		s.enter(verb, strings.TrimPrefix(rest, "enters "))
	case strings.HasSuffix(rest, " &"):
		s.session(verb).Command(strings.TrimSuffix(rest, " &"))
	default:
		<-s.session(verb).Command(rest)
	}
}

func TestPictures(t *testing.T) {
	if *picturesDir == "" {
		t.Skip("it needs -pictures")
	}
	script, wanted := must(txtar.ParseFile("testdata/scenes.txtar")), regexp.MustCompile(*onlyScenes)
	synctest.Test(t, func(t *testing.T) {
		s := studio{t: t, realm: start(t, Config{Link: far}), helpers: string(script.Comment), cast: map[string]*node.Session{}, renderer: render.New()}
		for _, scene := range script.Files {
			if wanted.MatchString(scene.Name) {
				for line := range strings.Lines(string(scene.Data)) {
					s.perform(line)
				}
			}
		}
		if len(s.film.Image) > 0 {
			s.save("parallel.gif", func(to *bytes.Buffer) error { return gif.EncodeAll(to, &s.film) })
		}
		finish(t, s.realm)
	})
}
