package craft

import (
	"encoding/binary"
	"math"

	"paranode/assets/model"
)

var channelPaths = map[model.Property]string{
	model.Translation: "translation", model.Rotation: "rotation", model.Scale: "scale", model.Weights: "weights",
}

// scene writes the nodes, each with the parts that move with it.
func (w *glbWriter) scene(parts []model.Part, nodes []model.Node) {
	children := map[int][]int{}
	for i, node := range nodes {
		children[node.Parent] = append(children[node.Parent], i)
	}
	for i, node := range nodes {
		entry := object{"name": node.Name}
		if node.Translation != [3]float64{} {
			entry["translation"] = node.Translation
		}
		if node.Scale != unscaled {
			entry["scale"] = node.Scale
		}
		if len(children[i]) > 0 {
			entry["children"] = children[i]
		}
		var primitives []object
		for _, part := range parts {
			if part.Node == i {
				primitives = append(primitives, w.primitive(part))
			}
		}
		if len(primitives) > 0 {
			entry["mesh"] = w.add("meshes", object{"primitives": primitives})
		}
		w.add("nodes", entry)
	}
	w.add("scenes", object{"nodes": children[-1]})
}

func (w *glbWriter) clip(clip model.Clip) {
	var samplers, channels []object
	for i, c := range clip.Channels {
		times := w.keys(c.Times, object{
			"type": "SCALAR", "componentType": float, "count": len(c.Times), "min": c.Times[:1], "max": c.Times[len(c.Times)-1:],
		})
		samplers = append(samplers, object{"input": times, "output": w.values(c)})
		channels = append(channels, object{"sampler": i, "target": object{"node": c.Node, "path": channelPaths[c.Property]}})
	}
	w.add("animations", object{"name": clip.Name, "samplers": samplers, "channels": channels})
}

func (w *glbWriter) values(c model.Channel) int {
	switch c.Property {
	case model.Rotation:
		packed := make([]int16, len(c.Values))
		for i, value := range c.Values {
			packed[i] = int16(math.Round(float64(value) * math.MaxInt16))
		}
		return w.keys(packed, object{"type": "VEC4", "componentType": short, "normalized": true, "count": len(c.Times)})
	case model.Weights:
		return w.keys(c.Values, object{"type": "SCALAR", "componentType": float, "count": len(c.Values)})
	default:
		return w.keys(c.Values, object{"type": "VEC3", "componentType": float, "count": len(c.Times)})
	}
}

// keys adds an accessor, or finds the one that has the same numbers.
func (w *glbWriter) keys(data any, accessor object) int {
	content, _ := binary.Append([]byte(accessor["type"].(string)), binary.LittleEndian, data) // view reports a failure
	index, known := w.accessors[string(content)]
	if !known {
		accessor["bufferView"] = w.view(data, object{})
		index = w.add("accessors", accessor)
		w.accessors[string(content)] = index
	}
	return index
}
