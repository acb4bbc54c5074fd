module example.com/released

go 1.26.0

require github.com/axwright/axwright v0.0.0

replace github.com/axwright/axwright => ../../../../..
