package gltf

// document is the part of glTF's JSON schema that is read. Pointers are the
// properties whose absence differs from zero.
type document struct {
	Asset              struct{ Version string }
	ExtensionsUsed     []string
	ExtensionsRequired []string

	Scene       integer
	Scenes      []struct{ Nodes []integer }
	Nodes       []node
	Meshes      []struct{ Primitives []primitive }
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []struct{ URI string }
	Materials   []material
	Textures    []struct{ Sampler, Source *integer }
	Samplers    []struct{ MagFilter, WrapS, WrapT integer }
	Images      []imageSource

	Skins, Animations, Cameras []unread
}

// unread is an object of which only the presence matters.
type unread struct{}

type node struct {
	Children    []integer
	Mesh        *integer
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    *[4]float64
	Scale       *[3]float64
}

type primitive struct {
	Attributes map[string]integer
	Indices    *integer
	Material   *integer
	Mode       *integer
	Targets    []unread
}

type accessor struct {
	BufferView    *integer
	ByteOffset    integer
	ComponentType integer
	Normalized    bool
	Count         integer
	Type          string
	Sparse        *sparse
}

type sparse struct {
	Count   integer
	Indices struct {
		BufferView, ByteOffset integer
		ComponentType          integer
	}
	Values struct{ BufferView, ByteOffset integer }
}

type bufferView struct {
	Buffer, ByteOffset, ByteLength, ByteStride integer
}

type material struct {
	PBRMetallicRoughness struct {
		BaseColorFactor          *[4]float32
		BaseColorTexture         *textureUse
		MetallicRoughnessTexture *unread
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *unread

	EmissiveFactor [3]float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit *unread `json:"KHR_materials_unlit"`
	}
}

type textureUse struct {
	Index, TexCoord integer
	Extensions      struct {
		Transform *textureTransform `json:"KHR_texture_transform"`
	}
}

type textureTransform struct {
	Offset   [2]float64
	Rotation float64
	Scale    *[2]float64
	TexCoord *integer
}

type imageSource struct {
	URI        string
	BufferView *integer
}
