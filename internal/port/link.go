package port

func (p *porter) link(d *draft)                            {}
func (p *porter) checkLinks(d *draft)                      {}
func (p *porter) relink(d *draft, lines []string) []string { return lines }
