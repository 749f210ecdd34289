package viewer

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/cmd/paranode/internal/recording"
	"paranode/world"
	"paranode/world/render"
)

// Projector shows a recording, with or without a window.
type Projector struct {
	Recording *recording.Reader
	// Eye and LookAt, unless nil, replace the recorded camera's. They stay where they
	// are as the player walks over a border.
	Eye, LookAt *mgl64.Vec3
	// Bare leaves out the interface and the talk.
	Bare bool

	renderer *render.Renderer
}

// Draw fills a picture with the moment at a tick of the recording.
func (p *Projector) Draw(picture *image.RGBA, tick float64) error {
	m, talk, err := p.at(tick)
	if err != nil {
		return err
	}
	if p.renderer == nil {
		p.renderer = render.New()
	}
	(&painter{renderer: p.renderer, moment: m}).draw(picture, notes{chat: talk}, 1)
	return nil
}

func (p *Projector) at(tick float64) (moment, render.Chat, error) {
	seen, err := p.Recording.At(tick)
	if err != nil {
		return moment{}, render.Chat{}, err
	}
	var talk chat
	for i := 0; i < len(seen.Talk) && !p.Bare; i++ {
		line := seen.Talk[i]
		talk.hear(timeOf(float64(line.Tick)), []Line{{line.Text, line.Color}})
	}
	return moment{p.restage(seen.From), p.restage(seen.To), seen.Tick}, talk.show(timeOf(tick)), nil
}

func timeOf(ticks float64) time.Duration { return time.Duration(ticks * float64(world.Tick)) }

func (p *Projector) restage(recorded *world.Snapshot) *world.Snapshot {
	s := *recorded
	if p.Eye != nil {
		s.Camera.Eye, s.Hidden = p.Eye.Sub(s.Origin), 0
	}
	if p.LookAt != nil {
		s.Camera.LookAt = p.LookAt.Sub(s.Origin)
	}
	if p.Bare {
		s.UI = nil
	}
	return &s
}
