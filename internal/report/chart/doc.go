// Package chart draws the report's charts as SVG, for a page or for a file of their own.
//
// Colours and type come from the classes in Style, so one drawing serves light
// and dark, and its text stays text. A chart is about as wide as a phone, and
// wider screens set several side by side, so its type is never scaled far.
package chart
