#include "scene/label.h"

bool label_draw(const struct label *label, struct font *font, struct drawing *drawing)
{
	int width = label->area.width, height = label->area.height;
	int size = label->is_heading ? height * 5 / 8 : height * 4 / 5, smallest = size * 2 / 3;
	struct text_style style = {{font, size, label->is_heading}, label->colour, label->align};

	if (!drawing_resize(drawing, width, height))
		return true;
	while (style.typeface.size > smallest && text_width(style.typeface, label->text) > width)
		style.typeface.size--;
	draw_begin(drawing, drawing_bounds(drawing));
	text_draw(drawing, label->align == TEXT_CENTRE ? width / 2 : 0,
		  (height - text_capitals(style.typeface.size)) / 2, style, label->text);
	return text_width(style.typeface, label->text) <= width;
}
