"""What is taught through the labs: the start page, the claims, the lesson and the glossary."""
