package main

// The palette, in sRGB. Everything takes its colours from here.
const (
	white  = 0xffffff
	cream  = 0xfcefd2
	linen  = 0xe9dcbc
	ivory  = 0xeee6cf
	ink    = 0x2b2233
	iron   = 0x4a4856
	steel  = 0xc9d4de
	gold   = 0xf7bd3c
	bronze = 0xc98a34

	walnut  = 0x5c3a28
	bark    = 0x7d5436
	timber  = 0xa26d3f
	deal    = 0xd9aa68
	straw   = 0xe8c262
	leather = 0x8c5530
	soil    = 0x6f4b33

	sandstone = 0xe2cda6
	flagstone = 0xf2dcb4
	granite   = 0xb3aa9e
	mortar    = 0xa08d75
	slate     = 0x5d7ca3
	basalt    = 0x9596ab
	gloom     = 0x57546c

	terracotta = 0xd6623b
	crimson    = 0xc23b3b
	rose       = 0xf08fa0
	plum       = 0x7a4f9c
	teal       = 0x35938f
	orange     = 0xee8a2e
	rust       = 0xb5522c

	spruce = 0x2c6b4f
	fern   = 0x4c8f45
	moss   = 0x76a544
	lime   = 0xafd25a

	fairSkin = 0xf7c9a1
	tanSkin  = 0xd99d6e
	darkSkin = 0xa66b45

	candle = 0xffdc84
	flame  = 0xff7a26
	aether = 0x7ff0f0
	violet = 0xb877ff
	lake   = 0x3d9cc4
)
