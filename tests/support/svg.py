"""Reads the pictures that furlong draws."""
import xml.etree.ElementTree as xml

SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    return [element.text for element in xml.parse(path).iter(SVG + "text")]
