package vrml

import (
	"path"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/script"
)

// ToLua gives statements that leave a file's scene in the local "nodes", as
// ParaScene.CreateScene takes it, with its PROTOs and Inlines spelt out.
// The script is to find a reference in folder, as the path that found gives.
func ToLua(data []byte, open func(reference string) ([]byte, error), folder string, found func(reference string) string) (lua string, warnings []string, err error) {
	d, err := read(data, open, true)
	if err != nil {
		return "", nil, err
	}
	pixels := map[*paint.Picture][]float64{}
	for _, n := range d.graph.Nodes {
		urls := slices.Clone(n.Strings("url"))
		switch p := d.pictures[n.ID]; {
		case n.Is("Anchor"):
			for i, url := range urls {
				if url != "" && url[0] != '#' && graph.Scheme(url) == "" {
					urls[i] = path.Join(folder, url)
				}
			}
		case !n.Is("ImageTexture") || p == nil:
			continue
		case p.Embedded:
			if pixels[p] == nil {
				pixels[p] = p.Pixels()
			}
			embed(n, pixels[p])
			continue
		case p.File != "":
			urls = []string{path.Join(folder, found(p.File))}
		default: // it will show once it is put beside the file
			missing := append(graph.Candidates(urls), "missing")[0]
			urls = []string{path.Join(folder, path.Base(strings.ReplaceAll(missing, `\`, "/")))}
		}
		n.Set(n.Type.Field("url"), graph.Value{Strings: urls})
	}
	return script.Write(d.graph), d.scene.Warnings(), nil
}

// embed makes an ImageTexture a PixelTexture.
func embed(n *graph.Node, pixels []float64) {
	old := *n
	n.Type, n.Settings = graph.Default("PixelTexture").Type, nil
	n.Set(n.Type.Field("repeatS"), old.Value("repeatS"))
	n.Set(n.Type.Field("repeatT"), old.Value("repeatT"))
	n.Set(n.Type.Field("image"), graph.Value{Numbers: pixels})
}

// LuaString writes text as a Lua string on one line.
func LuaString(text string) string { return script.Quote(text) }

// LuaKey writes the name of a field of a Lua table.
func LuaKey(name string) string { return script.Key(name) }
