package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var knownExtensions = []string{
	"KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp",
}

// remedies say how to export without an extension, in an exporter's words.
var remedies = map[string]string{
	"KHR_draco_mesh_compression": "with Draco mesh compression turned off",
	"EXT_meshopt_compression":    "with meshopt compression turned off",
	"KHR_meshopt_compression":    "with meshopt compression turned off",
	"KHR_texture_basisu":         "with PNG or JPEG images, not KTX2",
	"EXT_texture_avif":           "with PNG or JPEG images, not AVIF",
	"EXT_mesh_gpu_instancing":    "with GPU instances turned off",
}

func (d *decoder) checkFeatures() error {
	if version := d.doc.Asset.Version; !strings.HasPrefix(version, "2.") {
		return fmt.Errorf("asset.version is %.20q: export the model as glTF 2.0", version)
	}
	for _, name := range d.doc.ExtensionsRequired {
		if !slices.Contains(knownExtensions, name) {
			return fmt.Errorf("the required extension %.80q is not supported: export the model %s",
				name, cmp.Or(remedies[name], "without it"))
		}
	}
	for _, name := range d.doc.ExtensionsUsed {
		if !slices.Contains(knownExtensions, name) {
			d.warn("the extension %.80q is not supported", name)
		}
	}
	if scenes := len(d.doc.Scenes); scenes > 1 {
		d.warn("only the default scene is shown, of %d", scenes)
	}
	if len(d.doc.Cameras) > 0 {
		d.warn("cameras are not supported")
	}
	return nil
}
