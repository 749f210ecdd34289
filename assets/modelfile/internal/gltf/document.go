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
	Meshes      []meshSource
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []struct{ URI string }
	Materials   []material
	Textures    []textureSource
	Samplers    []struct{ MagFilter, WrapS, WrapT integer }
	Images      []imageSource
	Skins       []skin
	Animations  []animation
	Cameras     []unread
	Extensions  struct {
		Punctual struct{ Lights []light } `json:"KHR_lights_punctual"`
	}
}

// unread is an object of which only the presence matters.
type unread struct{}

type node struct {
	Name        string
	Children    []integer
	Mesh, Skin  *integer
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    *[4]float64
	Scale       *[3]float64
	Weights     []float32
	Extensions  struct {
		Punctual *struct{ Light integer } `json:"KHR_lights_punctual"`
	}
}

type meshSource struct {
	Primitives []primitive
	Weights    []float32
}

type primitive struct {
	Attributes map[string]integer
	Indices    *integer
	Material   *integer
	Mode       *integer
	Targets    []map[string]integer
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
	NormalTexture, OcclusionTexture *unread

	EmissiveTexture *textureUse
	EmissiveFactor  [3]float32
	AlphaMode       string
	AlphaCutoff     *float32
	DoubleSided     bool
	Extras          materialExtras
	Extensions      struct {
		Unlit    *unread                             `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		Glossy   *struct {
			DiffuseFactor             *[4]float32
			DiffuseTexture            *textureUse
			SpecularGlossinessTexture *unread
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type textureSource struct {
	Sampler, Source *integer
	Extensions      struct {
		WebP struct{ Source *integer } `json:"EXT_texture_webp"`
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

type skin struct {
	Joints              []integer
	InverseBindMatrices *integer
}

type animation struct {
	Name     string
	Channels []struct {
		Sampler integer
		Target  struct {
			Node *integer
			Path string
		}
	}
	Samplers []keySource
}

type keySource struct {
	Input, Output integer
	Interpolation string
}

type light struct {
	Type      string
	Color     *[3]float32
	Intensity *float64
	Range     float64
	Spot      struct{ OuterConeAngle *float64 }
}
