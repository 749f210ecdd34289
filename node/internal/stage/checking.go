package stage

import (
	"fmt"
	"strings"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world/ui"
)

// NewChecker makes one that knows the Host API.
func NewChecker() (*npl.Checker, error) {
	words, err := Vocabulary()
	if err != nil {
		return nil, err
	}
	return npl.NewChecker(npl.HostAPI{
		Vocabulary: words, Uses: fileUses, Returns: resultTypes, AssetPath: assetFile, WorldOf: worldOf,
		Immediate: []string{"ParaTerrain.SetTile", "ParaTerrain.SetTiles"},
	}), nil
}

// fileUses are the arguments that are read as an asset, a handler, a behaviour or a link.
var fileUses = map[string][]npl.FileUse{
	"ParaAction.Load":                   {{Arg: 2, As: "handler"}},
	"ParaAction.Play":                   {{Arg: 3, Option: "onend", As: "handler"}},
	"ParaAsset.LoadStaticMesh":          {{Arg: 2, As: "asset"}},
	"ParaAsset.LoadParaX":               {{Arg: 2, As: "asset"}},
	"ParaAsset.LoadTexture":             {{Arg: 2, As: "asset"}},
	"ParaAsset.LoadSound":               {{Arg: 2, As: "asset"}},
	"ParaAsset.LoadScene":               {{Arg: 2, As: "asset"}},
	"ParaAudio.Play":                    {{Arg: 1, As: "asset"}},
	"ParaCamera.FlyPath":                {{Arg: 2, As: "handler"}},
	"ParaEdit.Change":                   {{Arg: 1, Option: "onclick", As: "handler"}, {Arg: 1, Option: "behavior", As: "behavior"}},
	"ParaEdit.Place":                    {{Arg: 1, Option: "onclick", As: "handler"}, {Arg: 1, Option: "behavior", As: "behavior"}, {Arg: 1, Option: "model", As: "asset"}},
	"ParaScene.CreateCharacter":         {{Arg: 2, As: "asset"}},
	"ParaScene.CreateMeshPhysicsObject": {{Arg: 2, As: "asset"}},
	"ParaScene.CreateScene":             {{Arg: 3, Option: "onready", As: "handler"}, {Arg: 3, Option: "onlink", As: "handler"}},
	"ParaScene.LoadScene":               {{Arg: 2, As: "asset"}, {Arg: 3, Option: "onready", As: "handler"}, {Arg: 3, Option: "onlink", As: "handler"}},
	"ParaScene.KeepActive":              {{Arg: 6, As: "handler"}},
	"ParaStore.Offer":                   {{Arg: 3, As: "handler"}},
	"ParaTerrain.SetPager":              {{Arg: 1, As: "tile"}, {Arg: 3, Option: "fallback", As: "tile"}, {Arg: 3, Option: "onunload", As: "tile"}},
	"ParaTerrain.SetTile":               {{Arg: 3, As: "asset"}, {Arg: 4, Option: "texture", As: "asset"}, {Arg: 4, Option: "onready", As: "handler"}},
	"ParaTerrain.SetTiles":              {{Arg: 5, As: "asset"}, {Arg: 6, Option: "texture", As: "asset"}, {Arg: 6, Option: "onready", As: "handler"}},
	"ParaUI.SetHandler":                 {{Arg: 2, As: "handler"}},
	"ParaUI.SetFont":                    {{Arg: 1, As: "asset"}},
	"ParaWorld.SetNeighbor":             {{Arg: 2, Option: "link", As: "portal"}},
	"ParaWorld.Travel":                  {{Arg: 1, As: "portal"}},
	"ParaWorld.Watch":                   {{Arg: 2, As: "handler"}},
	":On":                               {{Arg: 3, As: "handler"}},
	":PlaySound":                        {{Arg: 1, As: "asset"}},
	":SetBehavior":                      {{Arg: 1, As: "behavior"}},
	":SetCollider":                      {{Arg: 2, As: "asset"}},
	":SetParticles":                     {{Arg: 1, Option: "texture", As: "asset"}},
	":SetPortal":                        {{Arg: 1, As: "portal"}},
	":SetModel":                         {{Arg: 1, As: "asset"}},
	":SetTexture":                       {{Arg: 1, As: "asset"}},
	".background":                       {{Arg: 1, As: "asset", File: backgroundFile}},
	".font":                             {{Arg: 1, As: "asset"}},
}

var resultTypes = map[string]string{
	"ParaScene.CreateCharacter": "object", "ParaScene.CreateMeshPhysicsObject": "object", "ParaScene.GetObject": "object",
	"ParaScene.GetPlayer": "object", "ParaScene.LoadScene": "object", "ParaScene.CreateScene": "object",
	":ToCharacter": "object", ":GetMount": "object",
	"ParaUI.CreateUIObject": "uiobject", "ParaUI.GetUIObject": "uiobject", "ParaUI.GetFocus": "uiobject",
	"ParaScene.KeepActive": "region", "ParaAudio.Play": "sound", ":PlaySound": "sound", "ParaWorld.Watch": "watch",
}

// backgroundFile gives the picture in a background, or "" for a colour.
func backgroundFile(text string) string {
	if !isPicture(text) {
		return ""
	}
	if m := slicing.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return text
}

func isPicture(background string) bool {
	return strings.Trim(background, "0123456789 .") != "" && background[0] != '#'
}

func assetFile(neuron, text string) (string, error) {
	path, err := gallery.Resolve(neuron, text)
	switch {
	case err != nil:
		return "", fmt.Errorf("bad path: %w", err)
	case isBehaviorLink(path):
		_, err := npl.ParseLink(path)
		return "", err
	}
	name, isBuiltin := strings.CutPrefix(path, "builtin:")
	switch {
	case !isBuiltin:
		return path, nil
	case gallery.IsShape(path), ui.BuiltinFont(name) != nil:
		return "", nil
	}
	return "", fmt.Errorf("there is no %.100q: the built-in models are box, sphere, cylinder, cone, plane and biped, and the fonts regular, bold and mono", path)
}

func worldOf(imports map[string]string, text string) (string, error) {
	s := Stage{cfg: Config{Journey: Journey{Imports: imports}}}
	link, err := s.parseWorldLink(text)
	return link.Namespace, err
}
