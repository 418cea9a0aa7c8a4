module github.com/ecstimer/ecstimer/internal/compat

go 1.25.0

require (
	github.com/ecstimer/ecstimer v0.0.0
	github.com/jakecoffman/cp/v2 v2.1.0
	github.com/solarlune/resolv v0.6.0
	github.com/tanema/gween v0.0.0-20221212145351-621cc8a459d1
	github.com/yohamta/donburi v1.15.7
)

require (
	github.com/kvartborg/vector v0.1.2 // indirect
	golang.org/x/text v0.41.0 // indirect
	pgregory.net/rapid v1.3.0 // indirect
)

replace github.com/ecstimer/ecstimer => ../..
