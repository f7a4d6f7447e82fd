"""Write the ranked terms as a glossary, and read a reviewer's decisions back from it."""
