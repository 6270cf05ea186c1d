"""The Lark grammars of bias expressions and scripts."""
