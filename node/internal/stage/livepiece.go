package stage

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/assets/vrml"
	"paranode/world"
)

// livePiece is the object that shows a piece of a scene.
type livePiece struct {
	owner *liveScene
	piece *vrml.Piece
	thing *thing
	look  world.Look
	mesh  world.Mesh
	// outline is the piece's when its collider, of so many bytes, was made.
	outline int
	bytes   int64
}

func olderPiece(a, b *livePiece) int { return cmp.Compare(a.thing.object.ID(), b.thing.object.ID()) }

// placePieces reports whether the tick's credit was enough for all that changed.
func (l *liveScene) placePieces() (done bool, err error) {
	for err == nil {
		before := l.run.Work()
		piece := l.run.Next()
		if piece == nil {
			return true, nil
		}
		err = l.place(piece)
		if l.live.credit -= pieceWork + l.run.Work() - before; l.live.credit <= 0 {
			break
		}
	}
	return false, err
}

func (l *liveScene) place(piece *vrml.Piece) error {
	p := l.pieces[piece]
	// A script that came by its object, as by Pick, may have deleted it.
	if p != nil && (!piece.Present || !p.thing.valid()) {
		l.dropPiece(p)
		delete(l.pieces, piece)
		p = nil
	}
	if !piece.Present {
		return nil
	}
	if p == nil {
		t, err := l.add(world.Body{}, "")
		if err != nil {
			return err
		}
		p = &livePiece{owner: l, piece: piece, thing: t}
		l.pieces[piece], l.live.byPiece[t.object.ID()] = p, p
	}
	o, pose := p.thing.object, piece.Pose
	if err := l.solidify(p); err != nil {
		return err
	}
	o.SetOpaque(piece.Seen())
	if was := poseOf(o); was != pose {
		o.SetPosition(pose.Position)
		o.SetRotation(mgl64.Quat{V: mgl64.Vec3(pose.Rotation[:3]), W: pose.Rotation[3]})
		o.SetScale(pose.Scale)
	}
	if piece.Model == nil {
		o.SetEffects(world.Effects{Light: piece.Light})
	} else if piece.Seen() && l.cfg.Player {
		l.scene.SetModel(&p.look, piece.Model)
		o.SetLook(&p.look)
	}
	l.scene.Enter(o)
	return nil
}

// solidify gives a solid piece the collider of its present triangles, and counts
// the piece's memory.
func (l *liveScene) solidify(p *livePiece) error {
	if p.bytes > 0 && p.outline == p.piece.Outline {
		return nil
	}
	var collider *world.Collider
	bytes := int64(livePieceBytes)
	if p.piece.Solid() {
		var err error
		l.live.credit -= colliderWork * int64(p.piece.Model.Triangles())
		if collider, err = world.NewCollider(p.piece.Model); err != nil {
			l.warn("a shape is not solid: " + err.Error())
		} else {
			bytes += collider.Bytes()
		}
	}
	if err := l.scene.Reserve(bytes - p.bytes); err != nil {
		return err
	}
	p.outline, p.bytes = p.piece.Outline, bytes
	if collider == nil {
		p.thing.object.SetBody(world.Body{})
	} else if l.scene.SetCollider(&p.mesh, collider); p.thing.object.Kind() != world.Solid {
		p.thing.object.SetBody(world.Body{Kind: world.Solid, Mesh: &p.mesh})
	}
	return nil
}

func (s *Stage) dropPiece(p *livePiece) {
	if p.thing.valid() {
		s.remove(p.thing)
	}
	s.giveBack(p.bytes)
	delete(s.live.byPiece, p.thing.object.ID())
}

func (l *liveScene) showBroken(why string) {
	if l.leaveView(); l.cfg.Player {
		look := &world.Look{}
		l.scene.SetModel(look, model.Placeholder())
		l.root.object.SetLook(look)
	}
	l.fail(l.source, why)
}

func (l *liveScene) fail(from *liveSource, why string) {
	l.fire(l.onReady, "onready", textField("path", from.path), textField("error", why))
}

// touch gives a click on a piece to its scene's sensors, and then to its root.
func (v *liveScenes) touch(event world.Event) world.Event {
	p := v.byPiece[event.Object]
	if event.Kind != world.Click || p == nil || p.owner.pieces[p.piece] != p {
		return event
	}
	if l := p.owner; l.ready {
		v.credit -= l.drive(func() { l.run.Click(p.piece, event.Point) })
	}
	event.Object = p.owner.root.object.ID()
	return event
}

// drive does something to the run between its steps, and gives the work it took.
func (l *liveScene) drive(do func()) int64 {
	before := l.run.Work()
	l.run.SetTime(l.scene.Time() - l.began)
	do()
	return l.run.Work() - before
}
