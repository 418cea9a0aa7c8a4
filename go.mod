module github.com/ecstimer/ecstimer

go 1.25.0

require (
	github.com/fogleman/ease v0.0.0-20170301025033-8da417bf1776
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/yohamta/donburi v1.15.7
	github.com/yuin/gopher-lua v1.1.2
	golang.org/x/image v0.45.0
	golang.org/x/text v0.41.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/go-text/typesetting v0.3.5 // indirect
	github.com/srwiley/rasterx v0.0.0-20220730225603-2ab79fcdd4ef // indirect
	golang.org/x/sync v0.22.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
)
