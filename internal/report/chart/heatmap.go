package chart

// HeatMap is a grid of shaded cells.
type HeatMap struct {
	Title, RowLabel, ColumnLabel string
	Rows, Columns                []string
	Cells                        [][]Cell // by row, then column
	// Shades are the legend, from strong to faint.
	Shades []Shade
}

// Cell has two lines of text. Its Heat runs from 0 to 1.
type Cell struct {
	Text, Detail string
	Heat         float64
	Chosen       bool
}

// Shade says what a heat stands for.
type Shade struct {
	Label string
	Heat  float64
}

// Draw lays the chart out.
func (h HeatMap) Draw() Drawing {
	const left, narrowest = 68, 58
	columns, rows := float64(max(1, len(h.Columns))), float64(max(1, len(h.Rows)))
	size := xy{max(narrowest, (Width-left-4)/columns), min(max(210/rows, 34), 95)}
	width := left + size.x*columns + 4

	var c canvas
	top := c.title(h.Title, width)
	bottom := top + size.y*rows
	for row, name := range h.Rows {
		y := top + float64(row)*size.y
		c.text("quiet end", xy{left - 5, y + size.y/2 + 4}, name)
		for column, cell := range h.Cells[row] {
			c.cell(cell, xy{left + float64(column)*size.x + 1, y + 1}, xy{size.x - 2, size.y - 2})
		}
	}
	for column, name := range h.Columns {
		c.text("quiet middle", xy{left + (float64(column)+0.5)*size.x, bottom + 16}, name)
	}
	c.text("middle", xy{(left + width) / 2, bottom + axisHeight - 3}, h.ColumnLabel)
	c.upright(xy{11, (top + bottom) / 2}, h.RowLabel)

	var keys []key
	for _, shade := range h.Shades {
		keys = append(keys, key{shade.Label, func(at xy) { c.cell(Cell{Heat: shade.Heat}, xy{at.x - 6, at.y - 5}, xy{14, 10}) }})
	}
	last := c.legend(bottom+axisHeight, width, keys)
	return c.finish(xy{width, last + 6}, h.Title+", by "+h.RowLabel+" and "+h.ColumnLabel)
}

func (c *canvas) cell(cell Cell, at, size xy) {
	c.rect("heat", at, size, cell.Heat)
	if cell.Chosen {
		c.rect("chosen", at, size, 0)
	} else {
		c.rect("cell", at, size, 0)
	}
	centre := xy{at.x + size.x/2, at.y + size.y/2}
	switch {
	case cell.Detail != "":
		c.text("title middle", xy{centre.x, centre.y - 2}, cell.Text)
		c.text("middle", xy{centre.x, centre.y + 11}, cell.Detail)
	case cell.Text != "":
		c.text("middle", xy{centre.x, centre.y + 4}, cell.Text)
	}
}
