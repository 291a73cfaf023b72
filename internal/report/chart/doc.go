// Package chart draws the report's charts as inline SVG.
//
// Colours and type come from the classes in Style, so one drawing serves light
// and dark, and its text stays text. A chart is about as wide as a phone, and
// wider screens set several side by side, so its type is never scaled far.
package chart

import _ "embed"

// Style is the CSS for the charts. It needs the variables --ink, --muted, --rule and --paper.
//
//go:embed chart.css
var Style string
