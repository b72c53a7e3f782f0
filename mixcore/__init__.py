"""mixcore"""
