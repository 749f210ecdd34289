package stage

import (
	"math"
	"net/url"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/vrml"
	"paranode/node/internal/gallery"
	"paranode/world"
)

// viewer is the player, or the camera while a Viewpoint has taken it away.
func (l *liveScene) viewer() vrml.Viewer {
	if !l.player.valid() || !l.run.Watches() {
		return vrml.Viewer{}
	}
	camera := l.scene.Camera()
	v := vrml.Viewer{Present: true, Position: camera.Eye, Forward: camera.LookAt.Sub(camera.Eye), Eye: camera.Eye}
	if !l.live.roaming {
		v.Position = l.player.object.Position().Add(mgl64.Vec3{1: eyeHeight})
	}
	return v
}

// report acts on the run's news.
func (l *liveScene) report() {
	news := l.run.Take()
	l.notify(news)
	for _, warning := range news.Warnings {
		l.warn(warning)
	}
	if news.SkyChanged && l.hasSky() {
		l.showSky()
	}
	if news.View != nil && l.player.valid() {
		l.setView(*news.View)
	}
	if link := news.Link; link != nil && link.Para != "" {
		if l.onLink != nil {
			l.fire(l.onLink, "onlink", textField("link", link.Para), textField("description", link.Description))
		} else if err := l.followLink(link.Para); err != nil {
			l.warn("an Anchor is not followed: " + err.Error())
		}
	} else if link != nil {
		if err := l.follow(link); err != nil {
			l.warn("an Anchor is not followed: " + err.Error())
		}
	}
}

func (l *liveScene) follow(link *vrml.Link) error {
	name := link.File
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "/") || strings.Contains(name, ":") {
		name = path.Base(name) // it held only on its author's machine
	}
	target, err := besideScene(l.source.path, name)
	if err != nil {
		return err
	}
	file, err := l.hold(gallery.Scene, target)
	if err == nil {
		l.release(l.next)
		l.next = &liveSource{path: target, viewpoint: link.Viewpoint, file: file, linked: true}
	}
	return err
}

// besideScene is the path of a file that a scene names, in the scene's namespace.
func besideScene(scene, name string) (string, error) {
	scheme, rest, isLink := strings.Cut(scene, "://")
	if !isLink {
		return gallery.Resolve(scene, "./"+name)
	}
	rest, _, _ = strings.Cut(rest, "?")
	namespace, within, _ := strings.Cut(rest, "/")
	target, err := gallery.Resolve(within, "./"+name)
	return scheme + "://" + namespace + "/" + target, err
}

func (l *liveScene) setView(v vrml.View) {
	eye, forward, player := mgl64.Vec3(v.Eye), mgl64.Vec3(v.Forward), l.player.object
	l.awaitCamera(nil)
	l.roam(!v.Walk)
	l.live.guide = l
	l.scene.SetFieldOfView(min(max(v.FieldOfView, minFieldOfView), maxFieldOfView))
	if !v.Walk {
		l.scene.SetEye(eye)
		l.scene.SetLookAt(eye.Add(forward))
		l.scene.FreeCamera(min(roamSpeed*v.Speed, world.MaxSpeed))
		return
	}
	// Half way from +X, which is the player's front, to the view's heading.
	level := math.Sqrt(float64(forward[0]*forward[0]) + float64(forward[2]*forward[2]))
	turn := mgl64.Quat{W: level + forward[0], V: mgl64.Vec3{1: -forward[2]}}
	if turn == (mgl64.Quat{}) {
		turn.V[1] = 1
	}
	player.SetPosition(eye.Sub(mgl64.Vec3{1: min(max(v.Height, 0), world.MaxSize)}))
	player.SetRotation(turn)
	l.scene.FirstPerson(player)
}

// roam hides the player while the camera is away, since a scene that is made to
// be looked at has no place for one. With false a scene no longer has the camera.
func (s *Stage) roam(away bool) {
	if s.live.guide = nil; away == s.live.roaming {
		return
	}
	if s.live.roaming = away; away {
		s.player.object.SetLook(nil)
	} else {
		look, _ := s.takeLook(s.outfitOf(s.player)) // it is in the wardrobe
		s.dress(s.player, look)
	}
}

// leaveView gives back what the scene took.
func (l *liveScene) leaveView() {
	if l.leaveSky(); l.live.guide == l {
		l.roam(false)
		l.scene.Follow(l.player.object)
	}
}
