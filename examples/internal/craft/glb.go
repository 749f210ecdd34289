package craft

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"math"

	"paranode/assets/model"
)

// The codes of glTF that are used here.
const (
	short         = 5122
	unsignedShort = 5123
	float         = 5126
	vertexData    = 34962
	indexData     = 34963
)

var wrapCodes = map[model.Wrap]int{model.Repeat: 10497, model.Clamp: 33071, model.Mirror: 33648}

type object = map[string]any

// glbWriter gathers a file's JSON and its binary buffer.
type glbWriter struct {
	doc    object
	buffer []byte
	err    error

	accessors map[string]int // of keys, by content
	materials map[model.Material]int
}

var unscaled = [3]float64{1, 1, 1}

// GLB writes a model whose parts have vertex colours, and are placed only by
// the nodes of its rig. Those are not rotated at rest, and its keys are linear.
func GLB(m *model.Model) ([]byte, error) {
	w := &glbWriter{
		doc:       object{"asset": object{"version": "2.0", "generator": "Paranode examples"}, "scene": 0},
		accessors: map[string]int{}, materials: map[model.Material]int{},
	}
	rig := cmp.Or(m.Rig, &model.Rig{Nodes: []model.Node{{Name: "model", Parent: -1, Scale: unscaled}}})
	w.scene(m.Parts, rig.Nodes)
	for _, clip := range rig.Clips {
		w.clip(clip)
	}
	w.add("buffers", object{"byteLength": len(w.buffer)})
	text, err := json.Marshal(w.doc)
	text = append(text, "   "[:-len(text)&3]...)

	chunk := func(kind string, data []byte) []byte {
		return append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), kind...), data...)
	}
	body := append(chunk("JSON", text), chunk("BIN\x00", w.buffer)...)
	header := binary.LittleEndian.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(12+len(body)))
	return append(header, body...), errors.Join(err, w.err)
}

// add appends to one of the document's lists and returns the index.
func (w *glbWriter) add(list string, item object) int {
	items, _ := w.doc[list].([]object)
	w.doc[list] = append(items, item)
	return len(items)
}

func (w *glbWriter) view(data any, view object) int {
	view["buffer"], view["byteOffset"], view["byteLength"] = 0, len(w.buffer), binary.Size(data)
	buffer, err := binary.Append(w.buffer, binary.LittleEndian, data)
	buffer = append(buffer, make([]byte, -len(buffer)&3)...)
	w.buffer, w.err = buffer, errors.Join(w.err, err)
	return w.add("bufferViews", view)
}

func (w *glbWriter) primitive(part model.Part) object {
	mesh := part.Mesh
	if len(mesh.Positions) >= math.MaxUint16 {
		w.err = errors.New("a mesh has too many vertices for 16-bit indices")
	}
	attribute := func(data any, accessor object) int {
		accessor["bufferView"], accessor["count"] = w.view(data, object{"target": vertexData}), len(mesh.Positions)
		return w.add("accessors", accessor)
	}
	colors := make([][4]uint16, len(mesh.Colors))
	for i, color := range mesh.Colors {
		for c, value := range color {
			colors[i][c] = uint16(value*math.MaxUint16 + 0.5)
		}
	}
	positions := func(points [][3]float32) int {
		low, high := points[0], points[0]
		for _, point := range points {
			for axis, value := range point {
				low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
			}
		}
		return attribute(points, object{"type": "VEC3", "componentType": float, "min": low, "max": high})
	}
	attributes := object{
		"POSITION": positions(mesh.Positions),
		"COLOR_0":  attribute(colors, object{"type": "VEC4", "componentType": unsignedShort, "normalized": true}),
	}
	if len(mesh.Normals) > 0 {
		attributes["NORMAL"] = attribute(mesh.Normals, object{"type": "VEC3", "componentType": float})
	}
	if part.Material.Texture != nil {
		attributes["TEXCOORD_0"] = attribute(mesh.UVs, object{"type": "VEC2", "componentType": float})
	}
	indices := make([]uint16, len(mesh.Indices))
	for i, index := range mesh.Indices {
		indices[i] = uint16(index)
	}
	primitive := object{"attributes": attributes, "material": w.material(part.Material), "indices": w.add("accessors", object{
		"bufferView": w.view(indices, object{"target": indexData}), "count": len(indices),
		"type": "SCALAR", "componentType": unsignedShort,
	})}
	var targets []object
	for _, target := range mesh.Targets {
		targets = append(targets, object{"POSITION": positions(target.Positions)})
		primitive["targets"] = targets
	}
	return primitive
}

func (w *glbWriter) material(m *model.Material) int {
	if index, known := w.materials[*m]; known {
		return index
	}
	surface := object{"baseColorFactor": m.Color, "metallicFactor": 0}
	if t := m.Texture; t != nil {
		surface["baseColorTexture"] = object{"index": w.add("textures", object{
			"source":  w.image(t.Image),
			"sampler": w.add("samplers", object{"wrapS": wrapCodes[t.WrapU], "wrapT": wrapCodes[t.WrapV]}),
		})}
	}
	material := object{"pbrMetallicRoughness": surface}
	if m.Unlit {
		material["extensions"] = object{"KHR_materials_unlit": object{}}
		w.doc["extensionsUsed"] = []string{"KHR_materials_unlit"}
	}
	if m.Untinted {
		material["extras"] = object{"tint": false}
	}
	w.materials[*m] = w.add("materials", material)
	return w.materials[*m]
}

func (w *glbWriter) image(img image.Image) int {
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	w.err = errors.Join(w.err, encoder.Encode(&data, img))
	return w.add("images", object{"mimeType": "image/png", "bufferView": w.view(data.Bytes(), object{})})
}
